#include "services/ingestion/storage/packing.h"

#include "services/ingestion/rows/bytes.h"

namespace misa::ingestion {

std::string Pack(const Attributes& attributes) {
  ByteWriter packed;
  for (const auto& [name, value] : attributes) {
    packed.String(name);
    packed.String(value);
  }
  return std::string(packed.bytes());
}

Attributes UnpackAttributes(std::string_view bytes) {
  Attributes attributes;
  for (ByteReader reader(bytes); !reader.done();) {
    const std::string_view name = reader.String();
    attributes.emplace(name, reader.String());
  }
  return attributes;
}

std::string Pack(const AnimalRecord& animal) {
  ByteWriter packed;
  packed.String(animal.taxon);
  packed.Varint(static_cast<uint64_t>(animal.taxon_source));
  packed.String(Pack(animal.attributes));
  for (const DeploymentRecord& deployment : animal.deployments) {
    packed.String(deployment.id);
    packed.String(deployment.tag);
    packed.Varint(deployment.from_reference_data ? 1 : 0);
    packed.Varint(deployment.stated_period.start_ms);
    packed.Varint(deployment.stated_period.end_ms);
    packed.String(Pack(deployment.attributes));
  }
  return std::string(packed.bytes());
}

AnimalRecord UnpackAnimal(std::string_view bytes) {
  ByteReader reader(bytes);
  AnimalRecord animal;
  animal.taxon = reader.String();
  animal.taxon_source = static_cast<TaxonSource>(reader.Varint());
  animal.attributes = UnpackAttributes(reader.String());
  while (!reader.done()) {
    DeploymentRecord& deployment = animal.deployments.emplace_back();
    deployment.id = reader.String();
    deployment.tag = reader.String();
    deployment.from_reference_data = reader.Varint() != 0;
    deployment.stated_period.start_ms = static_cast<int64_t>(reader.Varint());
    deployment.stated_period.end_ms = static_cast<int64_t>(reader.Varint());
    deployment.attributes = UnpackAttributes(reader.String());
  }
  return animal;
}

}  // namespace misa::ingestion

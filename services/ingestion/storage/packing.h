// The stored bytes of those parts of the catalogue that no query looks into.

#ifndef MISA_SERVICES_INGESTION_STORAGE_PACKING_H_
#define MISA_SERVICES_INGESTION_STORAGE_PACKING_H_

#include <string>
#include <string_view>

#include "services/ingestion/rows/records.h"

namespace misa::ingestion {

std::string Pack(const Attributes& attributes);
Attributes UnpackAttributes(std::string_view bytes);

// Only what an import can change: the taxon, the attributes, and the deployments but for their
// trimming.
std::string Pack(const AnimalRecord& animal);
AnimalRecord UnpackAnimal(std::string_view bytes);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_STORAGE_PACKING_H_

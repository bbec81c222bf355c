#include "services/route/model/model.h"

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "services/route/model/method.h"

namespace misa::route {
namespace {

static_assert(std::endian::native == std::endian::little, "The format is little-endian.");

constexpr std::string_view kMagic = "MISAROUT";

// Raise this with any change to the layout, the features or the layers: old weights would load,
// and mean something else.
constexpr uint32_t kFormatVersion = 1;

absl::Status Damaged() {
  return Error(absl::StatusCode::kDataLoss, "MODEL_DAMAGED",
               "The route model's file is damaged. Train the model again.");
}

uint32_t Checksum(std::string_view bytes) {
  return static_cast<uint32_t>(absl::ComputeCrc32c(bytes));
}

template <typename T>
  requires std::is_trivially_copyable_v<T>
void Append(const T& value, std::string& out) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

template <typename List>
void AppendList(const List& list, std::string& out) {
  Append<uint64_t>(list.size(), out);
  for (const auto& value : list) Append(value, out);
}

template <typename T>
  requires std::is_trivially_copyable_v<T>
absl::StatusOr<T> Consume(std::string_view& in) {
  if (in.size() < sizeof(T)) return Damaged();
  T value;
  in.remove_prefix(in.copy(reinterpret_cast<char*>(&value), sizeof(T)));
  return value;
}

template <typename List>
absl::StatusOr<List> ConsumeList(std::string_view& in) {
  using Value = List::value_type;
  ABSL_ASSIGN_OR_RETURN(const uint64_t size, Consume<uint64_t>(in));
  if (size > in.size() / sizeof(Value)) return Damaged();
  List list(size, Value{});
  in.remove_prefix(in.copy(reinterpret_cast<char*>(list.data()), size * sizeof(Value)));
  return list;
}

absl::Status ConsumeHeader(std::string_view& in) {
  if (!absl::ConsumePrefix(&in, kMagic)) return Damaged();
  ABSL_ASSIGN_OR_RETURN(const uint32_t version, Consume<uint32_t>(in));
  if (version != kFormatVersion) {
    return FailedPrecondition(
        "MODEL_FORMAT_UNSUPPORTED",
        absl::StrCat("The route model has format ", version, ", and this program reads format ",
                     kFormatVersion, ". Train the model again."));
  }
  ABSL_ASSIGN_OR_RETURN(const uint32_t checksum, Consume<uint32_t>(in));
  return checksum == Checksum(in) ? absl::OkStatus() : Damaged();
}

absl::StatusOr<Library> ConsumeLibrary(std::string_view& in) {
  ABSL_ASSIGN_OR_RETURN(const uint64_t count, Consume<uint64_t>(in));
  std::vector<Library::Animal> animals;
  while (animals.size() < count) {
    Library::Animal& animal = animals.emplace_back();
    ABSL_ASSIGN_OR_RETURN(animal.name, ConsumeList<std::string>(in));
    ABSL_ASSIGN_OR_RETURN(animal.points, ConsumeList<std::vector<Point>>(in));
    if (animal.points.empty()) return Damaged();
  }
  return Library(std::move(animals));
}

absl::StatusOr<std::vector<Network>> ConsumeNetworks(std::string_view& in,
                                                     std::string_view device) {
  ABSL_ASSIGN_OR_RETURN(const uint64_t count, Consume<uint64_t>(in));
  std::vector<Network> networks;
  while (networks.size() < count) {
    ABSL_ASSIGN_OR_RETURN(const auto weights, ConsumeList<std::vector<float>>(in));
    ABSL_ASSIGN_OR_RETURN(Network network, Network::FromWeights(weights, device));
    networks.push_back(std::move(network));
  }
  return networks;
}

}  // namespace

std::string Serialize(const Model& model) {
  std::string body;
  AppendList(model.method, body);
  Append(model.calibration, body);
  Append<uint64_t>(model.library.animals().size(), body);
  for (const Library::Animal& animal : model.library.animals()) {
    AppendList(animal.name, body);
    AppendList(animal.points, body);
  }
  Append<uint64_t>(model.networks.size(), body);
  for (const Network& network : model.networks) AppendList(network.weights(), body);

  std::string header(kMagic);
  Append(kFormatVersion, header);
  Append(Checksum(body), header);
  return header + body;
}

absl::StatusOr<Model> ParseModel(std::string_view bytes, std::string_view device) {
  ABSL_RETURN_IF_ERROR(ConsumeHeader(bytes));
  ABSL_ASSIGN_OR_RETURN(std::string method, ConsumeList<std::string>(bytes));
  ABSL_ASSIGN_OR_RETURN(const Calibration calibration, Consume<Calibration>(bytes));
  ABSL_ASSIGN_OR_RETURN(Library library, ConsumeLibrary(bytes));
  ABSL_ASSIGN_OR_RETURN(std::vector<Network> networks, ConsumeNetworks(bytes, device));
  const bool is_baseline = method == kAnalogues || method == kRandomWalk;
  const bool can_serve = method == kNetwork ? !networks.empty() : is_baseline;
  if (!can_serve || !bytes.empty()) return Damaged();
  return Model{std::move(method), std::move(library), std::move(networks), calibration};
}

}  // namespace misa::route

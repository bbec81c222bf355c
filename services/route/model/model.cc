#include "services/route/model/model.h"

#include <algorithm>
#include <utility>

#include "common/base/archive.h"
#include "services/route/model/method.h"

namespace misa::route {

// NOLINTBEGIN(misc-use-internal-linkage): the archive finds these by their arguments' namespace.
void Transfer(auto& archive, Point& point) {
  archive(point.day, point.place.x, point.place.y, point.place.z);
}
void Transfer(auto& archive, Library::Animal& animal) { archive(animal.name, animal.points); }
void Transfer(auto& archive, DayCalibration& day) { archive(day.stretch, day.typical_error_km); }
// NOLINTEND(misc-use-internal-linkage)

namespace {

// Raise the version with any change to the layout, the features or the layers: old weights would
// load, and mean something else.
constexpr ArchiveFormat kFormat = {.magic = "MISAROUT",
                                   .version = 1,
                                   .reason = "MODEL",
                                   .name = "The route model's file",
                                   .remedy = "Train the model again."};

}  // namespace

std::string Serialize(const Model& model) {
  std::vector<std::vector<float>> weights;
  weights.reserve(model.networks.size());
  for (const Network& network : model.networks) {
    weights.emplace_back(network.weights().begin(), network.weights().end());
  }
  const std::vector<Library::Animal> animals(model.library.animals().begin(),
                                             model.library.animals().end());
  ArchiveWriter writer;
  writer(model.method, model.calibration, animals, weights);
  return writer.Seal(kFormat);
}

absl::StatusOr<Model> ParseModel(std::string_view bytes, std::string_view device) {
  std::string method;
  Calibration calibration;
  std::vector<Library::Animal> animals;
  std::vector<std::vector<float>> weights;
  ABSL_ASSIGN_OR_RETURN(ArchiveReader reader, ArchiveReader::Open(bytes, kFormat));
  reader(method, calibration, animals, weights);
  ABSL_RETURN_IF_ERROR(reader.Finish());

  const bool is_baseline = method == kAnalogues || method == kRandomWalk;
  const bool can_serve = method == kNetwork ? !weights.empty() : is_baseline;
  const auto has_no_point = [](const Library::Animal& animal) { return animal.points.empty(); };
  if (!can_serve || std::ranges::any_of(animals, has_no_point)) return kFormat.Damaged();

  std::vector<Network> networks;
  for (const std::vector<float>& one : weights) {
    ABSL_ASSIGN_OR_RETURN(Network network, Network::FromWeights(one, device));
    networks.push_back(std::move(network));
  }
  return Model{std::move(method), Library(std::move(animals)), std::move(networks), calibration};
}

}  // namespace misa::route

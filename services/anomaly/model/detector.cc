#include "services/anomaly/model/detector.h"

#include <algorithm>
#include <utility>

#include "common/base/archive.h"
#include "services/anomaly/model/model.h"

namespace misa::anomaly {
namespace {

// Raise the version with any change to the layout, the readings or the layers: old thresholds and
// weights would load, and mean something else.
constexpr ArchiveFormat kModelFormat = {.magic = "MISAANOM",
                                        .version = 1,
                                        .reason = "MODEL",
                                        .name = "The anomaly model's file",
                                        .remedy = "Train the model, or pack it, again."};

}  // namespace

Detector::Detector() : Detector(Model{}) {}

Detector::Detector(Model model) : model_(std::make_shared<const Model>(std::move(model))) {}

std::string Detector::Serialize() const {
  ArchiveWriter writer;
  writer(model_->tag_norms, model_->thresholds, model_->autoencoders, model_->atlas.site_km(),
         model_->atlas.animals());
  return writer.Seal(kModelFormat);
}

absl::StatusOr<Detector> Detector::Parse(std::string_view bytes) {
  Model model;
  double site_km = 0;
  std::vector<Atlas::Animal> animals;
  ABSL_ASSIGN_OR_RETURN(ArchiveReader reader, ArchiveReader::Open(bytes, kModelFormat));
  reader(model.tag_norms, model.thresholds, model.autoencoders, site_km, animals);
  ABSL_RETURN_IF_ERROR(reader.Finish());
  if (site_km < 0.1 || std::ranges::min(model.thresholds) < 1e-3 ||
      !std::ranges::all_of(model.autoencoders, &Autoencoder::IsSound)) {
    return kModelFormat.Damaged();
  }
  model.atlas = Atlas(std::move(animals), site_km);
  return Detector(std::move(model));
}

std::string_view Detector::method() const {
  if (model_->atlas.animals().empty()) return kPlainRules;
  return model_->autoencoders.empty() ? kLearnedRules : kRulesAndAutoencoder;
}

}  // namespace misa::anomaly

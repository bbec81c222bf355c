// From tracks and layers to a habitat model with its measured skill.

#ifndef MISA_SERVICES_HABITAT_MODEL_TRAINING_H_
#define MISA_SERVICES_HABITAT_MODEL_TRAINING_H_

#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/base/progress.h"
#include "common/base/status.h"
#include "common/track/track.h"
#include "misa/v1/habitat_model.pb.h"
#include "services/habitat/layers/layer.h"
#include "services/habitat/model/model.h"
#include "services/habitat/model/validation.h"

namespace misa::habitat {

// Tracks may be thinned to this. It leaves fixes of all times of day to choose from.
inline constexpr absl::Duration kFixSpacing = absl::Hours(3);

inline constexpr int kMostInputs = 64;

struct TrainedModel {
  HabitatModel model;
  v1::HabitatSkill skill;
  std::vector<HeldOutForest> held_out;
};

// Refuses by name what no study could be trained with.
absl::Status CheckSettings(const v1::HabitatSettings& settings);

// `layers` are those that the settings name, or else all that the study sees, of which the ones
// that miss most of it are left out. FAILED_PRECONDITION means that these tracks are too few, or
// lie outside the layers. The same arguments give the same model.
absl::StatusOr<TrainedModel> TrainModel(absl::Span<const Track> tracks,
                                        absl::Span<const LayerHandle> layers,
                                        const v1::HabitatSettings& settings,
                                        const FitOptions& options, const Progress& progress);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_TRAINING_H_

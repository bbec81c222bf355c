// Scores places with a model, under today's layers or a scenario's.

#ifndef MISA_SERVICES_HABITAT_MODEL_SCORER_H_
#define MISA_SERVICES_HABITAT_MODEL_SCORER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/track/track.h"
#include "services/habitat/layers/layer.h"
#include "services/habitat/learner/examples.h"
#include "services/habitat/model/model.h"

namespace misa::habitat {

// What a scenario does to one of a model's layers: replaces it, then scales it, then shifts it.
struct LayerChange {
  std::string layer;
  LayerHandle replacement;  // May be null.
  double scale = 1;
  double shift = 0;
};

enum class Detail { kSuitability, kContributions };

// The vectors have an entry for each place.
struct Scores {
  // A place's SHAP contributions in the order of the model's inputs, and then the baseline.
  absl::Span<const float> contributions_at(size_t place) const {
    const size_t count = conditions.column_count() + 1;
    return absl::MakeConstSpan(contributions).subspan(place * count, count);
  }

  Conditions conditions;
  std::vector<float> suitabilities;  // NaN where no layer has a value.
  // Whether a layer's value is outside the training range, or the place is off the model's surface.
  std::vector<bool> outside;
  std::vector<float> contributions;  // Empty unless they were asked for.
};

// Thread-safe and cheap to copy.
class Scorer {
 public:
  // `layers` are in the order of the model's inputs. Fails if one is no longer of its kind.
  static absl::StatusOr<Scorer> Create(std::shared_ptr<const HabitatModel> model,
                                       std::vector<LayerHandle> layers);

  // Fails if a change names no layer of the model, or makes no sense for its kind.
  absl::StatusOr<Scorer> Under(absl::Span<const LayerChange> scenario) const;

  absl::StatusOr<Scores> Score(absl::Span<const Fix> places, Detail detail) const;

  // Whether training saw a value like this one. A gap that training saw, such as a lake, is no
  // precedent for a time beyond a layer's dates.
  bool Knows(size_t input, float value, absl::Time time) const;

  const HabitatModel& model() const { return *model_; }
  absl::Span<const LayerHandle> layers() const { return layers_; }

 private:
  Scorer(std::shared_ptr<const HabitatModel> model, std::vector<LayerHandle> layers);

  std::shared_ptr<const HabitatModel> model_;
  std::vector<LayerHandle> layers_;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_SCORER_H_

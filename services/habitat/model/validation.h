// Measures the learner on what it has not seen, beside two baselines.

#ifndef MISA_SERVICES_HABITAT_MODEL_VALIDATION_H_
#define MISA_SERVICES_HABITAT_MODEL_VALIDATION_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/base/progress.h"
#include "common/base/status.h"
#include "misa/v1/habitat_model.pb.h"
#include "services/habitat/learner/examples.h"
#include "services/habitat/learner/forest.h"
#include "services/habitat/model/held_out.h"
#include "services/habitat/model/sample.h"

namespace misa::habitat {

// The methods and the kinds of held-out data, as v1::HabitatSkill names them.
inline constexpr std::string_view kTrees = "trees";
inline constexpr std::string_view kLogistic = "logistic";
inline constexpr std::string_view kPlaceAndMonth = "place_and_month";
inline constexpr std::string_view kAnimals = "animals";
inline constexpr std::string_view kBlocks = "blocks";

struct FitOptions {
  uint64_t seed = 0;
  int fold_count = 5;
  Resources resources;
};

// Sets the skill's `scores` and `block_km`. `examples` has a row for each of the sample's places. A
// kind of held-out data that gives fewer than two folds gets no scores. Returns the forests that
// were fitted with animals held out.
absl::StatusOr<std::vector<HeldOutForest>> CrossValidate(const Sample& sample,
                                                         const Examples& examples,
                                                         const FitOptions& options,
                                                         const Progress& progress,
                                                         v1::HabitatSkill& skill);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_VALIDATION_H_

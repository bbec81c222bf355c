// The forests of a model's validation, kept so that a later model can be compared with it.

#ifndef MISA_SERVICES_HABITAT_MODEL_HELD_OUT_H_
#define MISA_SERVICES_HABITAT_MODEL_HELD_OUT_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/habitat/learner/examples.h"
#include "services/habitat/learner/forest.h"
#include "services/habitat/model/sample.h"

namespace misa::habitat {

// Fitted as the model's own forest is, but without some of its animals.
struct HeldOutForest {
  Forest forest;
  std::vector<std::string> unseen_animals;
};

// They have a file of their own in the model's directory, which serving never reads.
absl::Status SaveHeldOut(absl::Span<const HeldOutForest> forests,
                         const std::filesystem::path& directory);
absl::StatusOr<std::vector<HeldOutForest>> LoadHeldOut(const std::filesystem::path& directory,
                                                       const Resources& resources);

// The weighted mean of the animals' AUCs, each by a forest that never saw it. `conditions` has a
// row for each of the sample's places. Fails with TOO_LITTLE_DATA if there is no forest.
absl::StatusOr<double> ScoreAsUnseen(absl::Span<const HeldOutForest> forests, const Sample& sample,
                                     const Conditions& conditions);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_HELD_OUT_H_

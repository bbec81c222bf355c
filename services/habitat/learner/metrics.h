// How well scores tell used places from available ones. Each function takes a finite score, a side
// and a weight above 0 for every place. Only ratios of weights within a side matter.

#ifndef MISA_SERVICES_HABITAT_LEARNER_METRICS_H_
#define MISA_SERVICES_HABITAT_LEARNER_METRICS_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"

namespace misa::habitat {

// The chance that a used place outscores an available one, with a tie counted as half. Empty
// without both sides.
std::optional<double> Auc(absl::Span<const float> scores, const std::vector<bool>& used,
                          absl::Span<const float> weights);

// The continuous Boyce index (Hirzel et al. 2006), from -1 to 1. A window a tenth as wide as the
// scores' range moves across it in 100 steps, and the index is the rank correlation between the
// window's position and its ratio of use to availability. Unlike AUC it depends on the scale, so
// pass the scores that users see. Empty without both sides, or if the ratio never changes.
std::optional<double> BoyceIndex(absl::Span<const float> scores, const std::vector<bool>& used,
                                 absl::Span<const float> weights);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_METRICS_H_

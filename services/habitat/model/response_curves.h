// How suitability follows one layer, with the others left as they are: its partial dependence.

#ifndef MISA_SERVICES_HABITAT_MODEL_RESPONSE_CURVES_H_
#define MISA_SERVICES_HABITAT_MODEL_RESPONSE_CURVES_H_

#include <cstddef>
#include <vector>

#include "common/base/status.h"
#include "services/habitat/learner/examples.h"
#include "services/habitat/learner/forest.h"

namespace misa::habitat {

struct ResponseStep {
  float value = 0;
  float suitability = 0;  // The mean over typical places, had they all this value.
  float low = 0;          // A tenth of them would score less.
  float high = 0;         // A tenth would score more.
  float used_share = 0;   // Of the weight of the places with a value, that nearest to this step.
  float available_share = 0;
};

// By rising value: the commonest classes, or even steps over all but the rarest values.
using ResponseCurve = std::vector<ResponseStep>;

// The column has a value in at least one of the examples.
absl::StatusOr<ResponseCurve> TraceResponse(const Forest& forest, const Examples& examples,
                                            const Conditions& typical, size_t column);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_RESPONSE_CURVES_H_

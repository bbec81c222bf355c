// Turns places into the rows that the learners take.

#ifndef MISA_SERVICES_HABITAT_MODEL_CONDITIONS_H_
#define MISA_SERVICES_HABITAT_MODEL_CONDITIONS_H_

#include <cstddef>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/track/track.h"
#include "services/habitat/layers/layer.h"
#include "services/habitat/learner/examples.h"

namespace misa::habitat {

// A column for each layer. Values are interpolated, or a model could tell a coarse layer's cells
// apart by their exact values, and learn places in the guise of habitat.
absl::StatusOr<Conditions> ReadConditions(absl::Span<const LayerHandle> layers,
                                          absl::Span<const Fix> places);

// Where and in which month, and nothing about habitat. It has no seam in space or in the year.
Conditions PlaceAndMonth(absl::Span<const Fix> places);

Conditions SelectRows(const Conditions& conditions, absl::Span<const size_t> rows);
Examples SelectRows(const Examples& examples, absl::Span<const size_t> rows);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_CONDITIONS_H_

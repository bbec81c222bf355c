// The moments from which forecasts are made, in training and in scoring.

#ifndef MISA_SERVICES_ROUTE_MODEL_ORIGINS_H_
#define MISA_SERVICES_ROUTE_MODEL_ORIGINS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"

#include "common/geo/sphere.h"
#include "services/route/model/features.h"
#include "services/route/model/library.h"
#include "services/route/model/timeline.h"

namespace misa::route {

// A real fix, with what came before and after it.
struct Origin {
  int animal = 0;
  Timeline history;                           // Up to and including the fix.
  PerKnot<std::optional<geo::Vector>> truth;  // At least one is known.
};

// Picks up to `max_count` origins, in random order and at any time of day. Every day that has fixes
// gets one before any gets a second, and none gets more than `max_per_day`. They point into
// `animals`.
std::vector<Origin> PickOrigins(absl::Span<const Library::Animal> animals, int max_count,
                                int max_per_day, uint64_t seed);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_ORIGINS_H_

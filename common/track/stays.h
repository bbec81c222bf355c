// Finds where a track keeps to one place.

#ifndef MISA_COMMON_TRACK_STAYS_H_
#define MISA_COMMON_TRACK_STAYS_H_

#include <cstddef>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/geo/sphere.h"
#include "common/track/track.h"

namespace misa {

// The fixes from `first` to `last`, inclusive.
struct Stay {
  size_t first = 0;
  size_t last = 0;
  geo::Vector middle;
};

// The stretches of at least `duration` that keep within `radius_km` of their middle, in order.
std::vector<Stay> FindStays(absl::Span<const Fix> fixes, double radius_km, absl::Duration duration);

}  // namespace misa

#endif  // MISA_COMMON_TRACK_STAYS_H_

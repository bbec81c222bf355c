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

// A fix in the form that distances are cheap in.
struct Waypoint {
  absl::Time time;
  geo::Vector place;
};
using Waypoints = absl::Span<const Waypoint>;

std::vector<Waypoint> ToWaypoints(absl::Span<const Fix> fixes);

// The waypoints from `first` to `last`, inclusive.
struct Stay {
  size_t first = 0;
  size_t last = 0;
  geo::Vector middle;  // Weighted by time, so that a burst of fixes does not pull it.
};

struct StayRule {
  double radius_km = 0;          // Around its middle.
  absl::Duration duration;       // The least time inside; above 0.
  absl::Duration longest_foray;  // The animal may be away for so long, if it comes back.
};

// In order, and with no waypoint in common.
std::vector<Stay> FindStays(Waypoints track, const StayRule& rule);

// The median time between fixes; zero if there are fewer than two.
absl::Duration UsualInterval(absl::Span<const Fix> fixes);

}  // namespace misa

#endif  // MISA_COMMON_TRACK_STAYS_H_

// Finds impossible jumps in a track.
//
// A step is impossible when it is longer than the speed limit and both fixes' errors allow. Of all
// ways to drop fixes, the filter takes the cheapest: a dropped fix costs a little, and an
// impossible step that remains costs a lot. Only a detour can be dropped, so a track that carries
// on from a far place keeps all its fixes.

#ifndef MISA_SERVICES_INGESTION_JUDGING_SPEED_FILTER_H_
#define MISA_SERVICES_INGESTION_JUDGING_SPEED_FILTER_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

#include "common/geo/sphere.h"

namespace misa::ingestion {

// A fix's finding depends on at most so many fixes on each side of it. That is why a track is
// judged the same whether it comes at once or fix by fix, and why a change is judged only near
// itself.
inline constexpr int kSpeedFilterReach = 32;

struct Waypoint {
  int64_t time_ms = 0;
  geo::Vector place;
  float error_m = 0;
};

enum class Finding : uint8_t {
  kPlausible,
  kJump,
  kKeptTooFast,  // Reached by an impossible step, but the track carries on from here.
};

// One finding for each of `track`, whose times must rise strictly.
std::vector<Finding> FindJumps(absl::Span<const Waypoint> track, double limit_kmh);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_JUDGING_SPEED_FILTER_H_

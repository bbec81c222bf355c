// What a forecaster is asked, and what it answers.

#ifndef MISA_SERVICES_ROUTE_MODEL_QUERY_H_
#define MISA_SERVICES_ROUTE_MODEL_QUERY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "common/geo/sphere.h"
#include "common/track/track.h"

namespace misa::route {

inline constexpr int kMaxHorizonDays = 60;
inline constexpr int kMaxSampleCount = 1024;

// A forecast ignores fixes more than this many days before the last one.
inline constexpr int kHistoryDays = 800;

// Fixes closer together than this add nothing, so tracks and histories may be thinned to it.
inline constexpr absl::Duration kFixSpacing = absl::Hours(3);

struct Query {
  std::vector<Fix> history;  // At least one fix, in strictly increasing time.
  std::string animal;        // Track::animal if this is a stored animal, else empty.
  int horizon_days = 14;     // From 1 to kMaxHorizonDays.
  int sample_count = 64;     // From 1 to kMaxSampleCount.
  uint64_t seed = 0;
};

// Element d is the place (d + 1) * 24 hours after the last fix of the history.
using Path = std::vector<geo::LatLng>;

// Equally likely futures of equal length. They come in random order, so the first few of them are
// a fair sample too.
using Paths = std::vector<Path>;

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_QUERY_H_

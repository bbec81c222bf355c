#ifndef MISA_COMMON_GEO_COMPASS_H_
#define MISA_COMMON_GEO_COMPASS_H_

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

#include "common/geo/sphere.h"

namespace misa::geo {

// "north", "south-west" and so on. The bearing is taken half way, where it is about what a map
// shows.
inline std::string_view CompassPoint(LatLng from, LatLng to) {
  constexpr auto kPoints = std::to_array<std::string_view>(
      {"north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"});
  const Vector end = ToVector(to);
  const auto [east_km, north_km] = LocalFrame(Interpolate(ToVector(from), end, 0.5)).Project(end);
  const int64_t eighths = std::llround(std::atan2(east_km, north_km) * 4 / std::numbers::pi);
  return kPoints[(eighths + 8) % 8];
}

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_COMPASS_H_

// A stretch of track as a fixed number of values: its route, its timing and its pace.

#ifndef MISA_SERVICES_MEMORY_JOURNEYS_PROFILE_H_
#define MISA_SERVICES_MEMORY_JOURNEYS_PROFILE_H_

#include <array>
#include <vector>

#include "absl/time/time.h"

#include "common/track/stays.h"

namespace misa::memory {

inline double DaysOf(absl::Duration duration) { return absl::ToDoubleHours(duration) / 24; }

// The greatest distance of a path from its start.
double ReachKm(Waypoints path);

// Nothing in it depends on how often the tag reported, as long as that shows the route.
struct Profile {
  static constexpr int kPointCount = 31;

  // `path` has at least one waypoint, and its times do not fall.
  explicit Profile(Waypoints path);

  const Waypoint& start() const { return points.front(); }
  const Waypoint& end() const { return points.back(); }
  double days() const { return DaysOf(end().time - start().time); }
  double distance_km() const { return geo::DistanceKm(start().place, end().place); }
  double pace_km_per_day() const;

  // Evenly spaced along the route, which leaves out local movements, each with when it was passed.
  std::array<Waypoint, kPointCount> points;
  double reach_km = 0;
};

inline constexpr int kJourneyDimensionCount = 128;

// A unit vector whose cosine with another's falls as route, time of year and pace differ. Places
// and dates enter as angles, so it has no seam at the date line or at the new year.
std::vector<float> ToUnitVector(const Profile& profile);

// How much later in the year `time` is than `other`, from about -183 to 183.
double DaysLaterInYear(absl::Time time, absl::Time other);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEYS_PROFILE_H_

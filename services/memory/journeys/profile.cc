#include "services/memory/journeys/profile.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace misa::memory {
namespace {

constexpr double kDaysPerYear = 365.2425;
constexpr double kStridesPerReach = 50;
constexpr double kShortestDays = 1.0 / 24;

// A place's coordinates turn into angles at so many kilometres a radian. The coarse ones never come
// full circle. The fine ones tell short journeys apart, and fade out as the reach grows.
constexpr double kCoarseKm = 2500;
constexpr double kFineKm = 100;
constexpr double kShortReachKm = 200;
constexpr double kRadiansPerLogPace = 1.0 / 3;
constexpr double kRestingPaceKmPerDay = 0.1;

// Beside a weight of 1 for the route. Two weeks, or twice the pace, then count as some 200 km do.
constexpr double kFineWeight = 0.2;
constexpr double kDateWeight = 0.05;
constexpr double kSpeedWeight = 0.035;

// A corner of a route, and the length of the route up to it.
struct Corner {
  Waypoint waypoint;
  double along_km = 0;
};

std::vector<Corner> CornersOf(Waypoints path, double stride_km) {
  std::vector<Corner> corners = {{path.front()}};
  for (const Waypoint& next : path) {
    const double step_km = geo::DistanceKm(corners.back().waypoint.place, next.place);
    if (step_km <= stride_km && &next != &path.back()) continue;
    corners.push_back({next, corners.back().along_km + step_km});
  }
  return corners;
}

// Appends a point of the unit circle for each angle, scaled so that their squares sum to `weight`.
void AppendAngles(const std::vector<double>& angles, double weight, std::vector<float>& vector) {
  const double scale = std::sqrt(weight / angles.size());
  for (const double angle : angles) {
    vector.push_back(scale * std::cos(angle));
    vector.push_back(scale * std::sin(angle));
  }
}

std::vector<double> PlaceAngles(const Profile& profile, int step, double km_per_radian) {
  std::vector<double> angles;
  for (int i = 0; i < Profile::kPointCount; i += step) {
    const geo::Vector place = geo::kEarthRadiusKm / km_per_radian * profile.points[i].place;
    angles.insert(angles.end(), {place.x, place.y, place.z});
  }
  return angles;
}

std::vector<double> DateAngles(const Profile& profile, int step) {
  std::vector<double> angles;
  for (int i = 0; i < Profile::kPointCount; i += step) {
    angles.push_back(2 * std::numbers::pi / kDaysPerYear *
                     DaysLaterInYear(profile.points[i].time, absl::UnixEpoch()));
  }
  return angles;
}

}  // namespace

double ReachKm(Waypoints path) {
  const geo::Vector start = path.front().place;
  const auto nearness = [&](const Waypoint& point) { return geo::Dot(start, point.place); };
  return geo::DistanceKm(start, std::ranges::min(path, {}, nearness).place);
}

Profile::Profile(Waypoints path) : reach_km(ReachKm(path)) {
  const std::vector<Corner> corners = CornersOf(path, reach_km / kStridesPerReach);
  auto to = corners.begin() + 1;
  for (int i = 0; i < kPointCount - 1; ++i) {
    const double along_km = corners.back().along_km * i / (kPointCount - 1);
    while (to->along_km < along_km) ++to;
    const Corner& from = *(to - 1);
    const double leg_km = to->along_km - from.along_km;
    const double share = leg_km > 0 ? (along_km - from.along_km) / leg_km : 0;
    points[i] = {from.waypoint.time + (to->waypoint.time - from.waypoint.time) * share,
                 geo::Interpolate(from.waypoint.place, to->waypoint.place, share)};
  }
  points.back() = path.back();
}

double Profile::pace_km_per_day() const { return distance_km() / std::max(days(), kShortestDays); }

std::vector<float> ToUnitVector(const Profile& profile) {
  const double fine_weight = kFineWeight / (1 + std::pow(profile.reach_km / kShortReachKm, 2));
  const double total = 1 + fine_weight + kDateWeight + kSpeedWeight;
  const double log_pace = std::log(profile.pace_km_per_day() + kRestingPaceKmPerDay);
  std::vector<float> vector;
  vector.reserve(kJourneyDimensionCount);
  AppendAngles(PlaceAngles(profile, 2, kCoarseKm), 1 / total, vector);
  AppendAngles(PlaceAngles(profile, 10, kFineKm), fine_weight / total, vector);
  AppendAngles(DateAngles(profile, 15), kDateWeight / total, vector);
  AppendAngles({kRadiansPerLogPace * log_pace}, kSpeedWeight / total, vector);
  return vector;
}

double DaysLaterInYear(absl::Time time, absl::Time other) {
  return std::remainder(DaysOf(time - other), kDaysPerYear);
}

}  // namespace misa::memory

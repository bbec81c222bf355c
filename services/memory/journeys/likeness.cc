#include "services/memory/journeys/likeness.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/geo/arcs.h"

namespace misa::memory {
namespace {

// The differences at which a likeness is a half. For the pace it is a factor of two.
constexpr double kRouteShareOfReach = 0.05;
constexpr double kTimingScaleDays = 14;

constexpr double kRouteWeight = 0.5;
constexpr double kTimingWeight = 0.3;
constexpr double kPaceWeight = 0.2;

// A cut leaves at least this share of the asked distance. Otherwise a journey that only touches the
// asked one would be cut down to a point.
constexpr double kLeastPartShare = 0.5;

// Routes that lie further apart than this have nothing in common.
constexpr double kUnrelatedShareOfReach = 0.5;

constexpr absl::Duration kShortestRest = absl::Hours(24);
constexpr double kMostStepsPerReach = 400;
constexpr double kSlowestKmPerDay = 1e-3;

// Falls slowly, so that journeys which are all unlike in one way still rank by the others.
double Closeness(double gap_in_scales) { return 1 / (1 + gap_in_scales * gap_in_scales); }

double KmApart(const Waypoint& a, const Waypoint& b) { return geo::DistanceKm(a.place, b.place); }

// Adds waypoints on the straight line, so that a sparse track can be cut between its fixes.
std::vector<Waypoint> FillGaps(Waypoints path, double least_step_km) {
  const double step_km = std::max(least_step_km, ReachKm(path) / kMostStepsPerReach);
  std::vector<Waypoint> filled;
  for (size_t i = 0; i + 1 < path.size(); ++i) {
    const Waypoint& from = path[i];
    const Waypoint& to = path[i + 1];
    filled.push_back(from);
    const int count = std::ceil(KmApart(from, to) / step_km);
    for (int step = 1; step < count; ++step) {
      const double share = static_cast<double>(step) / count;
      filled.push_back({from.time + (to.time - from.time) * share,
                        geo::Interpolate(from.place, to.place, share)});
    }
  }
  filled.push_back(path.back());
  return filled;
}

const Waypoint* Nearest(Waypoints path, const Waypoint& target) {
  return std::ranges::max_element(
      path, {}, [&](const Waypoint& point) { return geo::Dot(point.place, target.place); });
}

// The closest approach to `target`. An animal that rests there is as near on each day of its rest,
// so then it is all from its first waypoint in that range to its last.
Waypoints Passage(Waypoints path, const Waypoint& target, double range_km) {
  const Waypoint* const nearest = Nearest(path, target);
  while (KmApart(path.front(), *nearest) > range_km) path.remove_prefix(1);
  while (KmApart(path.back(), *nearest) > range_km) path.remove_suffix(1);
  return path.back().time - path.front().time < kShortestRest ? Waypoints(nearest, 1) : path;
}

double MeanDistanceKm(Waypoints from, Waypoints to) {
  double sum_km = 0;
  for (const Waypoint& point : from) {
    const Waypoint* const nearest = std::clamp(Nearest(to, point), to.begin() + 1, to.end() - 2);
    sum_km += std::min(geo::DistanceToArcKm(point.place, {nearest[-1].place, nearest->place}),
                       geo::DistanceToArcKm(point.place, {nearest->place, nearest[1].place}));
  }
  return sum_km / from.size();
}

double MeanDaysApart(const Profile& a, const Profile& b) {
  double sum = 0;
  for (int i = 0; i < Profile::kPointCount; ++i) {
    sum += std::abs(DaysLaterInYear(a.points[i].time, b.points[i].time));
  }
  return sum / Profile::kPointCount;
}

geo::Vector Heading(const Profile& profile) { return profile.end().place - profile.start().place; }

}  // namespace

Yardstick::Yardstick(const Journey& asked, double range_km)
    : profile_(asked.path),
      open_start_(asked.season.open_start),
      open_end_(asked.season.open_end),
      range_km_(range_km) {}

double Yardstick::route_scale_km() const {
  return std::max(kRouteShareOfReach * profile_.reach_km, range_km_);
}

// Keeps the true departure if the passage is in its range. Otherwise starts as the other leaves.
Waypoints Yardstick::CutStart(Waypoints path) const {
  const double least_km = kLeastPartShare * profile_.distance_km();
  Waypoints early = path.first(path.size() - 1);
  while (!early.empty() && KmApart(early.back(), path.back()) < least_km) early.remove_suffix(1);
  if (early.empty()) return path;
  const Waypoints passage = Passage(early, profile_.start(), range_km_);
  if (KmApart(passage.front(), path.front()) <= range_km_) return path;
  return path.subspan(&passage.back() - path.begin());
}

// Keeps the true arrival if the passage is in its range. Otherwise ends as the other gets there.
Waypoints Yardstick::CutEnd(Waypoints path) const {
  const double least_km = kLeastPartShare * profile_.distance_km();
  Waypoints late = path.subspan(1);
  while (!late.empty() && KmApart(late.front(), path.front()) < least_km) late.remove_prefix(1);
  if (late.empty()) return path;
  const Waypoints passage = Passage(late, profile_.end(), range_km_);
  if (KmApart(passage.back(), path.back()) <= range_km_) return path;
  return path.first(passage.begin() - path.begin() + 1);
}

std::optional<Likeness> Yardstick::Measure(const Journey& other) const {
  const std::vector<Waypoint> filled =
      open_start_ || open_end_ ? FillGaps(other.path, range_km_) : other.path;
  Waypoints path = filled;
  if (open_start_) path = CutStart(path);
  if (open_end_) path = CutEnd(path);
  Likeness likeness{.part = Profile(path)};
  const Profile& part = likeness.part;
  if (geo::Dot(Heading(part), Heading(profile_)) <= 0) return std::nullopt;

  likeness.route_gap_km = std::max(MeanDistanceKm(part.points, profile_.points),
                                   MeanDistanceKm(profile_.points, part.points));
  if (likeness.route_gap_km > kUnrelatedShareOfReach * profile_.reach_km) return std::nullopt;
  likeness.timing_gap_days = MeanDaysApart(part, profile_);
  const double pace_ratio = std::max(part.pace_km_per_day(), kSlowestKmPerDay) /
                            std::max(profile_.pace_km_per_day(), kSlowestKmPerDay);
  likeness.route = Closeness(likeness.route_gap_km / route_scale_km());
  likeness.timing = Closeness(likeness.timing_gap_days / kTimingScaleDays);
  likeness.pace = Closeness(std::log2(pace_ratio));
  likeness.overall = std::pow(likeness.route, kRouteWeight) *
                     std::pow(likeness.timing, kTimingWeight) *
                     std::pow(likeness.pace, kPaceWeight);
  return likeness;
}

}  // namespace misa::memory

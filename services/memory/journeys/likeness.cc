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

// The similarity falls as this power of the share of the asked journey that the other covers. It is
// mild, since an animal that was lost early on this very route is worth seeing.
constexpr double kCoveragePower = 0.25;

// A cut leaves at least this share of the distance of the journey that it is cut to fit. Otherwise
// a journey that only touches that one would be cut down to a point.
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

// Keeps the true departure if the passage is in its range. Otherwise starts as `path` leaves.
Waypoints CutStart(Waypoints path, Waypoints model, double range_km) {
  const double least_km = kLeastPartShare * KmApart(model.front(), model.back());
  Waypoints early = path.first(path.size() - 1);
  while (!early.empty() && KmApart(early.back(), path.back()) < least_km) early.remove_suffix(1);
  if (early.empty()) return path;
  const Waypoints passage = Passage(early, model.front(), range_km);
  if (KmApart(passage.front(), path.front()) <= range_km) return path;
  return path.subspan(&passage.back() - path.begin());
}

// Keeps the true arrival if the passage is in its range. Otherwise ends as `path` gets there.
Waypoints CutEnd(Waypoints path, Waypoints model, double range_km) {
  const double least_km = kLeastPartShare * KmApart(model.front(), model.back());
  Waypoints late = path.subspan(1);
  while (!late.empty() && KmApart(late.front(), path.front()) < least_km) late.remove_prefix(1);
  if (late.empty()) return path;
  const Waypoints passage = Passage(late, model.back(), range_km);
  if (KmApart(passage.back(), path.back()) <= range_km) return path;
  return path.first(passage.begin() - path.begin() + 1);
}

// What is left of `journey` once it is cut at whichever ends `model` lacks.
Profile CutToFit(const Journey& journey, const Journey& model, double range_km) {
  if (!model.season.open_start && !model.season.open_end) return Profile(journey.path);
  const std::vector<Waypoint> filled = FillGaps(journey.path, range_km);
  Waypoints path = filled;
  if (model.season.open_start) path = CutStart(path, model.path, range_km);
  if (model.season.open_end) path = CutEnd(path, model.path, range_km);
  return Profile(path.size() < filled.size() ? path : Waypoints(journey.path));
}

}  // namespace

Yardstick::Yardstick(const Journey& asked, double range_km)
    : asked_(asked), profile_(asked.path), range_km_(range_km) {}

double Yardstick::route_scale_km() const {
  return std::max(kRouteShareOfReach * profile_.reach_km, range_km_);
}

std::optional<Likeness> Yardstick::Measure(const Journey& other) const {
  Likeness likeness{.part = CutToFit(other, asked_, range_km_),
                    .asked_part = CutToFit(asked_, other, range_km_)};
  const Profile& part = likeness.part;
  const Profile& own = likeness.asked_part;
  if (geo::Dot(Heading(part), Heading(own)) <= 0) return std::nullopt;

  likeness.route_gap_km =
      std::max(MeanDistanceKm(part.points, own.points), MeanDistanceKm(own.points, part.points));
  if (likeness.route_gap_km > kUnrelatedShareOfReach * profile_.reach_km) return std::nullopt;
  likeness.timing_gap_days = MeanDaysApart(part, own);
  const double pace_ratio = std::max(part.pace_km_per_day(), kSlowestKmPerDay) /
                            std::max(own.pace_km_per_day(), kSlowestKmPerDay);
  likeness.coverage = std::min(own.reach_km / profile_.reach_km, 1.0);
  likeness.route = Closeness(likeness.route_gap_km / route_scale_km());
  likeness.timing = Closeness(likeness.timing_gap_days / kTimingScaleDays);
  likeness.pace = Closeness(std::log2(pace_ratio));
  likeness.overall =
      std::pow(likeness.route, kRouteWeight) * std::pow(likeness.timing, kTimingWeight) *
      std::pow(likeness.pace, kPaceWeight) * std::pow(likeness.coverage, kCoveragePower);
  return likeness;
}

}  // namespace misa::memory

#include "services/route/model/timeline.h"

#include <algorithm>
#include <cstddef>
#include <limits>

#include "services/route/model/query.h"

namespace misa::route {
namespace {

constexpr double kSecondInDays = 1.0 / 86400;

double ToDays(absl::Duration duration) { return absl::ToDoubleHours(duration) / 24; }

// Whether `point` could be a fix of `track`, kept or thinned away.
bool IsOn(const Point& point, Timeline track) {
  constexpr double kRoundingKm = 0.02;
  const Estimate estimate = EstimateAt(track, point.day);
  if (std::isinf(estimate.doubt_days)) return false;
  double tolerance_km = kRoundingKm;
  if (estimate.gap_days <= 2 * ToDays(kFixSpacing)) {
    // Between two kept fixes, the animal may have strayed as far as it went in that time.
    tolerance_km += geo::DistanceKm(EstimateAt(track, point.day - estimate.doubt_days).place,
                                    EstimateAt(track, point.day + estimate.doubt_days).place);
  }
  return geo::DistanceKm(point.place, estimate.place) <= tolerance_km;
}

}  // namespace

std::vector<Point> ToPoints(absl::Span<const Fix> fixes) {
  std::vector<Point> points;
  points.reserve(fixes.size());
  for (const Fix& fix : fixes) {
    points.push_back({ToDays(fix.time - absl::UnixEpoch()), geo::ToVector(fix.place)});
  }
  return points;
}

std::vector<Point> Thin(Timeline timeline) {
  // A tag that is set to kFixSpacing runs a little early half of the time.
  const double least_days = 0.8 * ToDays(kFixSpacing);
  std::vector<Point> kept;
  for (const Point& point : timeline) {
    if (kept.empty() || point.day - kept.back().day >= least_days) kept.push_back(point);
  }
  return kept;
}

Estimate EstimateAt(Timeline timeline, double day) {
  constexpr float kNever = std::numeric_limits<float>::infinity();
  const auto* after = std::ranges::lower_bound(timeline, day - kSecondInDays, {}, &Point::day);
  if (after == timeline.end()) return {timeline.back().place, kNever, kNever};
  if (after->day - day <= kSecondInDays) return {after->place};
  if (after == timeline.begin()) return {after->place, kNever, kNever};

  const Point& before = *(after - 1);
  const double gap = after->day - before.day;
  const double fraction = (day - before.day) / gap;
  const geo::Vector chord = (1 - fraction) * before.place + fraction * after->place;
  const double length = geo::Length(chord);  // Zero only halfway between antipodes.
  return {.place = length > 0 ? (1 / length) * chord : before.place,
          .doubt_days = static_cast<float>(gap * std::min(fraction, 1 - fraction)),
          .gap_days = static_cast<float>(gap)};
}

bool IsTruth(const Estimate& estimate, int horizon_days) {
  return estimate.doubt_days <= std::max(0.25, 0.1 * horizon_days);
}

bool LiesOn(Timeline history, Timeline track) {
  constexpr std::ptrdiff_t kComparedCount = 16;
  // Only what the two have in common in time can tell.
  const auto* end =
      std::ranges::upper_bound(history, track.back().day + kSecondInDays, {}, &Point::day);
  const auto* begin =
      std::ranges::lower_bound(history, track.front().day - kSecondInDays, {}, &Point::day);
  if (begin >= end) return false;
  const std::ptrdiff_t count = std::min(kComparedCount, end - begin);
  const auto is_on = [&](const Point& point) { return IsOn(point, track); };
  return 2 * std::count_if(end - count, end, is_on) >= count;
}

}  // namespace misa::route

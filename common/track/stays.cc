#include "common/track/stays.h"

#include <algorithm>
#include <cmath>

namespace misa {
namespace {

// A stay is tried for so many times in each least duration, and has so many of those to reach it.
// Together they bound the looks at each waypoint, however dense the track is.
constexpr int kTriesPerDuration = 48;
constexpr int kDurationsPerTry = 3;

// The stay that starts at a waypoint, and how long it was inside.
struct Attempt {
  Stay stay;
  absl::Duration inside;
};

Attempt Grow(Waypoints track, size_t first, const StayRule& rule) {
  const double least_cosine = std::cos(rule.radius_km / geo::kEarthRadiusKm);
  Attempt attempt{{first, first, track[first].place}};
  Stay& stay = attempt.stay;
  const absl::Time give_up = track[first].time + kDurationsPerTry * rule.duration;
  geo::Vector sum;
  for (size_t next = first + 1; next < track.size(); ++next) {
    const bool is_unbroken = next == stay.last + 1;
    const absl::Duration elapsed = track[next].time - track[stay.last].time;
    if (!is_unbroken && elapsed > rule.longest_foray) break;
    if (!is_unbroken && attempt.inside < rule.duration && track[next].time > give_up) break;
    if (geo::Dot(stay.middle, track[next].place) < least_cosine) continue;
    if (is_unbroken) {
      attempt.inside += elapsed;
      sum = sum + absl::ToDoubleHours(elapsed) * (track[stay.last].place + track[next].place);
      stay.middle = (1 / geo::Length(sum)) * sum;
    }
    stay.last = next;
  }
  return attempt;
}

}  // namespace

std::vector<Waypoint> ToWaypoints(absl::Span<const Fix> fixes) {
  std::vector<Waypoint> track;
  track.reserve(fixes.size());
  for (const Fix& fix : fixes) track.push_back({fix.time, geo::ToVector(fix.place)});
  return track;
}

std::vector<Stay> FindStays(Waypoints track, const StayRule& rule) {
  std::vector<Stay> stays;
  size_t untaken = 0;  // The first waypoint after the last stay.
  for (size_t first = 0; first < track.size();) {
    auto [stay, inside] = Grow(track, first, rule);
    if (inside < rule.duration) {
      const absl::Time retry = track[first].time + rule.duration / kTriesPerDuration;
      while (first < track.size() && track[first].time < retry) ++first;
      continue;
    }
    // The try may have begun after the animal arrived.
    const auto is_inside = [&](size_t i) {
      return geo::DistanceKm(stay.middle, track[i].place) <= rule.radius_km;
    };
    while (stay.first > untaken && is_inside(stay.first - 1)) --stay.first;
    stays.push_back(stay);
    first = untaken = stay.last + 1;
  }
  return stays;
}

absl::Duration UsualInterval(absl::Span<const Fix> fixes) {
  if (fixes.size() < 2) return absl::ZeroDuration();
  std::vector<absl::Duration> intervals;
  intervals.reserve(fixes.size());
  for (size_t i = 1; i < fixes.size(); ++i) intervals.push_back(fixes[i].time - fixes[i - 1].time);
  const auto median = intervals.begin() + std::ssize(intervals) / 2;
  std::ranges::nth_element(intervals, median);
  return *median;
}

}  // namespace misa

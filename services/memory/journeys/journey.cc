#include "services/memory/journeys/journey.h"

#include <algorithm>
#include <array>

#include "services/memory/journeys/profile.h"

namespace misa::memory {
namespace {

constexpr std::array<double, kVectorsPerJourney - 1> kOpeningShares = {0.125, 0.25, 0.5, 0.75};

// A path keeps a fix for each such share of its reach, and one a day while the animal rests.
constexpr double kStepsPerReach = 200;
constexpr absl::Duration kLongestStep = absl::Hours(24);

std::vector<Waypoint> Thin(Waypoints path) {
  const double step_km = ReachKm(path) / kStepsPerReach;
  std::vector<Waypoint> kept = {path.front()};
  for (size_t i = 1; i + 1 < path.size(); ++i) {
    // The last fix of a rest dates the departure from it.
    const bool moves = geo::DistanceKm(kept.back().place, path[i + 1].place) > step_km;
    if (moves || path[i].time - kept.back().time >= kLongestStep) kept.push_back(path[i]);
  }
  kept.push_back(path.back());
  return kept;
}

std::vector<Waypoint> PathOf(const Season& season, absl::Span<const Fix> fixes) {
  Fix last{season.end, season.destination};
  if (season.open_end && !season.stopovers.empty()) {
    const Stopover& stop = season.stopovers.back();
    if (stop.end == season.end && stop.start > season.start) last = {stop.start, stop.place};
  }
  std::vector<Waypoint> path = {{season.start, geo::ToVector(season.origin)}};
  for (const auto* fix = std::ranges::upper_bound(fixes, season.start, {}, &Fix::time);
       fix != fixes.end() && fix->time < last.time; ++fix) {
    path.push_back({fix->time, geo::ToVector(fix->place)});
  }
  path.push_back({last.time, geo::ToVector(last.place)});
  return Thin(path);
}

}  // namespace

std::vector<Journey> FindJourneys(absl::Span<const Season> seasons, absl::Span<const Fix> fixes) {
  const auto ends_stay = [](const Season& season) {
    return season.is_journey() || season.kind == SeasonKind::kUnknown;
  };
  std::vector<Journey> journeys;
  for (const Season& season : seasons) {
    if (!season.is_journey()) continue;
    const Season* const next = std::find_if(&season + 1, seasons.end(), ends_stay);
    journeys.push_back({.season = season,
                        .path = PathOf(season, fixes),
                        .stay_end = (next - 1)->end,
                        .left_again = next != seasons.end() && next->is_journey(),
                        .ends_track = next == seasons.end()});
    Journey& journey = journeys.back();
    if (journey.left_again || journey.ends_track) continue;
    const Fix* const resumed = std::ranges::upper_bound(fixes, next->start, {}, &Fix::time);
    journey.resume_time = resumed != fixes.end() ? resumed->time : next->end;
  }
  return journeys;
}

std::vector<std::vector<float>> VectorsOf(const Journey& journey) {
  const Waypoints path = journey.path;
  const Profile whole(path);
  std::vector<std::vector<float>> vectors = {ToUnitVector(whole)};
  for (const double share : kOpeningShares) {
    const auto* const last = std::find_if(path.begin(), path.end() - 1, [&](const Waypoint& point) {
      return geo::DistanceKm(path.front().place, point.place) >= share * whole.reach_km;
    });
    vectors.push_back(ToUnitVector(Profile(path.first(last - path.begin() + 1))));
  }
  return vectors;
}

}  // namespace misa::memory

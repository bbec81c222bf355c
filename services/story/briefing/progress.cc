#include "services/story/briefing/progress.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "common/rpc/convert.h"

namespace misa::story {
namespace {

constexpr absl::Duration kOneDay = absl::Hours(24);
constexpr absl::Duration kLeastSilence = absl::Hours(48);
constexpr absl::Duration kSilenceToEnd = absl::Hours(30 * 24);
constexpr int kGapsToSilence = 3;

// High enough to take in the rests of a tag that is off for most of the time.
constexpr double kUsualGapQuantile = 0.95;

// How far from a stay the animal must be to have left it, as seasons have it.
double LeavingKm(const SeasonScales& scales) { return scales.journey_km + scales.range_km; }

// A stay that a foray cut in two is one stop.
std::vector<Stopover> JoinStops(const std::vector<Stopover>& stopovers, double journey_km) {
  std::vector<Stopover> stops;
  for (const Stopover& next : stopovers) {
    if (!stops.empty() && geo::DistanceKm(stops.back().place, next.place) < journey_km) {
      stops.back().end = next.end;
    } else {
      stops.push_back(next);
    }
  }
  return stops;
}

Arrival ArrivalOf(const Season& journey, Arrival::Kind kind, absl::Time time, geo::LatLng place) {
  return {.kind = kind,
          .time = time,
          .news_time = time,
          .place = place,
          .distance_km = geo::DistanceKm(journey.origin, place),
          .duration = time - journey.start};
}

std::optional<Arrival> FindReturn(const Dossier& dossier, const SeasonScales& scales,
                                  std::vector<geo::LatLng>& goals) {
  const Season& journey = dossier.seasons.back();
  for (const Season& earlier : dossier.seasons | std::views::reverse) {
    if (earlier.kind != SeasonKind::kResidence ||
        geo::DistanceKm(earlier.origin, journey.origin) < LeavingKm(scales)) {
      continue;
    }
    goals.push_back(earlier.origin);
    const Fix* first = nullptr;
    for (const Fix& fix : dossier.recent_fixes | std::views::reverse) {
      if (geo::DistanceKm(fix.place, earlier.origin) > scales.journey_km) break;
      first = &fix;
    }
    if (first == nullptr) continue;
    Arrival arrival = ArrivalOf(journey, Arrival::Kind::kEarlierRange,
                                std::max(first->time, journey.start), earlier.origin);
    arrival.earlier_time = earlier.end;
    return arrival;
  }
  return std::nullopt;
}

Progress FollowJourney(const Dossier& dossier, const SeasonScales& scales) {
  const Season& journey = dossier.seasons.back();
  const Fix& last = dossier.recent_fixes.back();
  Progress progress{.state = v1::AnimalStatus::STATE_TRAVELLING, .since = journey.start};
  if (!journey.open_start) progress.departure = {journey.start, journey.origin};
  for (const Stopover& stop : JoinStops(journey.stopovers, scales.journey_km)) {
    const double away_km = geo::DistanceKm(stop.place, last.place);
    if (away_km >= LeavingKm(scales)) {
      if (stop.end - stop.start >= LongStop(scales)) {
        progress.departure = {stop.end, stop.place, stop.end - stop.start};
      }
      continue;
    }
    progress.state = v1::AnimalStatus::STATE_STOPOVER;
    progress.since = stop.start;
    if (stop.end - stop.start >= LongStop(scales)) {
      progress.arrival = ArrivalOf(journey, Arrival::Kind::kLongStop, stop.start, stop.place);
      progress.arrival->news_time += LongStop(scales);
    }
  }
  if (const std::optional<Arrival> back = FindReturn(dossier, scales, progress.goals)) {
    progress.state = v1::AnimalStatus::STATE_RESIDENT;
    progress.since = back->time;
    progress.arrival = back;
  }
  return progress;
}

// An animal that roams has left only when it goes well beyond where it has lately been.
double ReachKm(const Dossier& dossier, const Progress& progress, const SeasonScales& scales) {
  double km = LeavingKm(scales);
  if (progress.state != v1::AnimalStatus::STATE_ROAMING) return km;
  for (const Fix& fix : dossier.recent_fixes) {
    if (fix.time < progress.since) continue;
    km = std::max(km, 2 * geo::DistanceKm(fix.place, dossier.recent_fixes.back().place));
  }
  return km;
}

// These two give an index of `path`, or else its size.
size_t DayOfDeparture(geo::LatLng origin, const DailyPath& path, double reach_km) {
  const auto is_near = [&](geo::LatLng place) { return geo::DistanceKm(origin, place) < reach_km; };
  return std::ranges::find_if(path | std::views::reverse, is_near).base() - path.begin();
}

size_t DayOfArrival(geo::LatLng origin, const DailyPath& path,
                    const std::vector<geo::LatLng>& goals, const SeasonScales& scales) {
  const auto stop_days = static_cast<size_t>(std::ceil(FDivDuration(LongStop(scales), kOneDay)));
  for (size_t day = 0; day < path.size(); ++day) {
    const auto is_near = [&](geo::LatLng place) {
      return geo::DistanceKm(path[day], place) <= scales.journey_km;
    };
    if (std::ranges::any_of(goals, is_near)) return day;
    if (day + stop_days < path.size() && geo::DistanceKm(origin, path[day]) >= LeavingKm(scales) &&
        std::ranges::all_of(path | std::views::drop(day) | std::views::take(stop_days + 1),
                            is_near)) {
      return day;
    }
  }
  return path.size();
}

}  // namespace

absl::Duration LongStop(const SeasonScales& scales) {
  return std::max(scales.stopover_days, scales.residence_days / 4) * kOneDay;
}

absl::Time SilenceDeadline(const Dossier& dossier) {
  const std::vector<Fix>& fixes = dossier.recent_fixes;
  std::vector<absl::Duration> gaps(fixes.size() - 1);
  for (size_t i = 0; i < gaps.size(); ++i) gaps[i] = fixes[i + 1].time - fixes[i].time;
  std::ranges::sort(gaps);
  // An animal that is located every few weeks has too few recent gaps to judge by.
  absl::Duration usual = (fixes.back().time - rpc::ToTime(dossier.animal.first_fix_time())) /
                         std::max<int64_t>(1, dossier.animal.fix_count() - 1);
  if (!gaps.empty()) {
    const double rank = kUsualGapQuantile * static_cast<double>(gaps.size() - 1);
    usual = std::max(usual, gaps[static_cast<size_t>(rank)]);
  }
  return fixes.back().time + std::max(kLeastSilence, kGapsToSilence * usual);
}

std::optional<absl::Time> EndOfTracking(const Dossier& dossier, absl::Time now) {
  if (dossier.fate) return rpc::ToTime(dossier.fate->anomaly().start_time());
  if (dossier.deployment_end && *dossier.deployment_end <= now) return dossier.deployment_end;
  if (SilenceDeadline(dossier) + kSilenceToEnd < now) return dossier.recent_fixes.back().time;
  return std::nullopt;
}

Progress FindProgress(const Dossier& dossier, const SeasonScales& scales) {
  if (dossier.seasons.empty()) return {.since = dossier.recent_fixes.front().time};
  const Season& current = dossier.seasons.back();
  if (current.is_journey()) return FollowJourney(dossier, scales);
  Progress progress{.since = current.start};
  if (current.kind == SeasonKind::kRoaming) progress.state = v1::AnimalStatus::STATE_ROAMING;
  if (current.kind != SeasonKind::kResidence) return progress;
  progress.state = v1::AnimalStatus::STATE_RESIDENT;
  if (dossier.seasons.size() < 2) return progress;
  if (const Season& journey = *(dossier.seasons.end() - 2); journey.is_journey()) {
    if (!journey.open_start) progress.departure = {journey.start, journey.origin};
    progress.arrival = ArrivalOf(journey, Arrival::Kind::kResidence, journey.end, current.origin);
  }
  return progress;
}

std::optional<Outlook> FindOutlook(const Dossier& dossier, const Progress& progress,
                                   const std::vector<DailyPath>& paths, int horizon_days,
                                   const SeasonScales& scales) {
  const Fix& origin = dossier.recent_fixes.back();
  const bool is_under_way =
      !progress.arrival && (progress.state == v1::AnimalStatus::STATE_TRAVELLING ||
                            progress.state == v1::AnimalStatus::STATE_STOPOVER);
  const double reach_km = ReachKm(dossier, progress, scales);
  std::vector<std::pair<size_t, geo::LatLng>> changes;
  for (const DailyPath& path : paths) {
    const size_t day = is_under_way ? DayOfArrival(origin.place, path, progress.goals, scales)
                                    : DayOfDeparture(origin.place, path, reach_km);
    if (day < std::min<size_t>(horizon_days, path.size())) {
      changes.emplace_back(day, is_under_way ? path[day] : origin.place);
    }
  }
  if (changes.empty()) return std::nullopt;
  std::ranges::stable_sort(changes, {}, &std::pair<size_t, geo::LatLng>::first);
  const auto& [day, place] = changes[changes.size() / 2];
  return Outlook{
      .is_arrival = is_under_way,
      .probability = static_cast<double>(changes.size()) / static_cast<double>(paths.size()),
      .time = origin.time + static_cast<int64_t>(day + 1) * kOneDay,
      .place = place};
}

}  // namespace misa::story

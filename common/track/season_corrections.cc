#include <algorithm>
#include <utility>

#include "common/track/season_outline.h"

namespace misa {
namespace {

// An arrival is a departure with time running backwards, so one function serves both.
void ReverseTime(std::vector<Season>& seasons, absl::Time& time) {
  const auto mirror = [](absl::Time t) { return absl::UnixEpoch() - (t - absl::UnixEpoch()); };
  time = mirror(time);
  std::ranges::reverse(seasons);
  for (Season& season : seasons) {
    season.start = mirror(std::exchange(season.end, mirror(season.start)));
    std::swap(season.open_start, season.open_end);
    std::swap(season.start_corrected, season.end_corrected);
  }
}

void MoveDeparture(absl::Time time, std::vector<Season>& seasons) {
  auto journey = std::ranges::find_if(
      seasons, [&](const Season& season) { return season.is_journey() && season.end > time; });
  if (journey == seasons.end() || time < journey->start - InDays(kMaxCorrectionDays)) return;
  if (journey->open_start && time > journey->start) {
    // The animal was not yet under way when its fixes began.
    const Season before{
        .kind = SeasonKind::kResidence, .start = journey->start, .open_start = true};
    journey = seasons.insert(journey, before) + 1;
  }
  if (journey != seasons.begin()) {
    Season& before = *(journey - 1);
    if (time <= before.start) return;
    before.end = time;
    before.open_end = false;
    before.end_corrected = true;
  } else if (time < journey->start) {
    return;
  }
  journey->start = time;
  journey->open_start = false;
  journey->start_corrected = true;
}

}  // namespace

void ApplyCorrection(const SeasonCorrection& correction, std::vector<Season>& seasons) {
  const bool is_arrival = correction.boundary == SeasonCorrection::Boundary::kArrival;
  absl::Time time = correction.time;
  if (is_arrival) ReverseTime(seasons, time);
  MoveDeparture(time, seasons);
  if (is_arrival) ReverseTime(seasons, time);
}

const Season* FindCorrected(absl::Span<const Season> seasons, const SeasonCorrection& correction) {
  const auto* const found = std::ranges::find_if(seasons, [&](const Season& season) {
    if (!season.is_journey()) return false;
    return correction.boundary == SeasonCorrection::Boundary::kDeparture
               ? season.start_corrected && season.start == correction.time
               : season.end_corrected && season.end == correction.time;
  });
  return found == seasons.end() ? nullptr : found;
}

}  // namespace misa

#include "services/anomaly/model/season_score.h"

#include <algorithm>
#include <array>

#include "services/anomaly/model/gauges.h"

namespace misa::anomaly {
namespace {

// So that one long stillness does not dwarf every other season.
constexpr double kMostStrength = 5;

struct DayEvidence {
  absl::Time time;  // Of the day's first fix.
  Kind kind = Kind::kMovement;
  double strength = 0;
};

std::vector<DayEvidence> WeighDays(const Model& model, const Track& track) {
  std::vector<DayEvidence> days;
  Gauges gauges(track.animal);
  for (const Fix& fix : track.fixes) {
    if (!gauges.Accepts(fix) || !gauges.Observe(model, fix, {}).begins_day) continue;
    DayEvidence& day = days.emplace_back(fix.time);
    for (const Kind kind : kAnimalKinds) {
      const double strength = Strongest(kind, gauges.readings(), model.thresholds).strength;
      if (strength > day.strength) day = {fix.time, kind, strength};
    }
  }
  return days;
}

std::optional<SeasonScore> ScoreDays(std::vector<DayEvidence> days) {
  if (days.empty()) return std::nullopt;
  SeasonScore season{.day_count = static_cast<int>(days.size())};
  std::ranges::stable_sort(days, std::greater(), &DayEvidence::strength);
  days.resize((days.size() + 3) / 4);
  std::array<double, kKinds.size()> by_kind = {};
  for (const DayEvidence& day : days) {
    const double part = std::min(day.strength, kMostStrength) / days.size();
    season.score += part;
    by_kind[static_cast<int>(day.kind)] += part;
  }
  if (season.score > 0) {
    season.main_kind = kKinds[std::ranges::max_element(by_kind) - by_kind.begin()];
  }
  return season;
}

}  // namespace

std::vector<std::optional<SeasonScore>> ScoreSeasons(const Detector& detector, const Track& track,
                                                     absl::Span<const Period> seasons) {
  const std::vector<DayEvidence> days = WeighDays(detector.model(), track);
  std::vector<std::optional<SeasonScore>> scores;
  scores.reserve(seasons.size());
  for (const Period& season : seasons) {
    const auto first = std::ranges::lower_bound(days, season.start, {}, &DayEvidence::time);
    const auto last = std::ranges::upper_bound(days, season.end, {}, &DayEvidence::time);
    scores.push_back(ScoreDays({first, std::max(first, last)}));
  }
  return scores;
}

}  // namespace misa::anomaly

// A journey beside the animal's others, and beside those of the study.

#include <algorithm>
#include <vector>

#include "services/story/facts/outliner.h"

namespace misa::story {
namespace {

// A record among fewer journeys says little.
constexpr int kLeastRankedJourneys = 4;

void TellReturn(const Season& journey, Outliner& story) {
  if (journey.open_end) return;
  const Evidence& evidence = story.evidence();
  const auto earlier_stay = std::ranges::find_if(evidence.seasons, [&](const Season& season) {
    return season.kind == SeasonKind::kResidence && season.end <= journey.start &&
           geo::DistanceKm(season.origin, journey.destination) <=
               evidence.study.season_scales().range_km();
  });
  if (earlier_stay == evidence.seasons.end()) return;
  story.Tell(v1::Fact::TOPIC_RECORD, Need::kHigh,
             "The journey brought " + story.name() + " back to an area where it had lived in " +
                 MonthOf(earlier_stay->start + earlier_stay->duration() / 2) + ".");
}

void TellRankInStudy(const Season& journey, Outliner& story) {
  const std::vector<Season>& rivals = story.evidence().rival_journeys;
  if (rivals.empty()) return;
  std::vector<Season> all = rivals;
  std::ranges::copy_if(story.evidence().seasons, std::back_inserter(all), &Season::is_journey);
  // A lead that rounding could have made is no record.
  const double sure_km = journey.distance_km() - 4 * story.evidence().rounding_km();
  const auto rank = std::ranges::count_if(
      all, [&](const Season& other) { return other.distance_km() >= sure_km; });
  const Phrase among =
      Amount(std::ssize(all), "journeys") + " recorded for its species in the study";
  if (rank == 1 && std::ssize(all) >= kLeastRankedJourneys) {
    story.Tell(v1::Fact::TOPIC_RECORD, Need::kHigh,
               story.name() + "'s journey was the longest of the " + among + ".");
  } else if (rank * kLeastRankedJourneys <= std::ssize(all)) {
    story.Tell(v1::Fact::TOPIC_RECORD, Need::kMedium,
               story.name() + "'s journey was among the longest of the " + among + ".");
  }
}

void TellLifetime(Outliner& story) {
  int count = 0;
  double total_km = 0;
  for (const Season& season : story.evidence().seasons) {
    if (!season.is_journey()) continue;
    ++count;
    total_km += season.distance_km();
  }
  if (count < 2) return;
  story.Tell(v1::Fact::TOPIC_RECORD, count > 2 ? Need::kMedium : Need::kLow,
             "Over its whole track, " + story.name() + " made " + Amount(count, "journeys") +
                 " that add up to " + story.Km(total_km) + ".");
}

}  // namespace

void TellRecords(const Season& journey, Outliner& story) {
  TellReturn(journey, story);
  TellRankInStudy(journey, story);
  TellLifetime(story);
}

}  // namespace misa::story

#include "services/story/facts/outline.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "services/story/facts/outliner.h"

namespace misa::story {
namespace {

// "a white stork", "an Arctic fox", "a simulated animal", or empty if there is nothing to say.
Phrase KindOfAnimal(const Outliner& story) {
  const std::string& taxon = story.evidence().animal.taxon();
  const bool is_simulated = story.evidence().study.simulated();
  if (story.species().empty()) return is_simulated ? "a simulated animal" : "";
  if (story.species() == taxon) {
    return (is_simulated ? "a simulated animal" : "an animal") +
           (" of the species " + NameValue(taxon));
  }
  if (is_simulated) return "a simulated " + story.species();
  const std::string lower = absl::AsciiStrToLower(story.species());
  const bool takes_an = absl::StrContains("aeiou", lower.front()) && !lower.starts_with("eu");
  return (takes_an ? "an " : "a ") + story.species();
}

Phrase TrackingPeriod(const Evidence& evidence) {
  const absl::Time first = evidence.fixes.front().time;
  const absl::Time last = evidence.fixes.back().time;
  if (evidence.is_live) return "has been tracked since " + AsStart(MonthOf(first));
  if (MonthOf(first).text == MonthOf(last).text) return "was tracked in " + MonthOf(first);
  return "was tracked from " + AsStart(MonthOf(first)) + " to " + AsEnd(MonthOf(last));
}

void TellWhoItIs(Outliner& story) {
  const Evidence& evidence = story.evidence();
  const Phrase kind = KindOfAnimal(story);
  const Phrase aside = kind.empty() ? Phrase() : ", " + kind + ",";
  story.Tell(v1::Fact::TOPIC_ANIMAL, Need::kEssential,
             story.name() + aside + " " + TrackingPeriod(evidence) + ".");
  if (story.is_for(v1::AUDIENCE_SCIENTISTS)) {
    story.Tell(v1::Fact::TOPIC_ANIMAL, Need::kMedium,
               "The track of " + story.name() + " holds " +
                   Amount(std::ssize(evidence.fixes), "positions") + ".");
  }
}

void TellLastPosition(Outliner& story) {
  const Evidence& evidence = story.evidence();
  const Fix& last = evidence.fixes.back();
  const Phrase where = story.geography().Where(last.place);
  if (where.empty() || story.HasTold(v1::Fact::TOPIC_POSITION)) return;
  story.Tell(v1::Fact::TOPIC_POSITION, evidence.forecast ? Need::kHigh : Need::kMedium,
             story.name() + " was last recorded " + where + " on " + DayOf(last.time) + ".");
}

}  // namespace

Outline MakeOutline(const Evidence& evidence, v1::Audience audience, const Gazetteer* gazetteer) {
  Outliner story(evidence, audience, gazetteer);
  TellWhoItIs(story);
  if (evidence.journey) {
    TellJourney(*evidence.journey, story);
    TellRecords(*evidence.journey, story);
  } else {
    TellHomeLife(story);
  }
  TellContext(story);
  TellLastPosition(story);
  TellForecast(story);
  return std::move(story).Finish();
}

}  // namespace misa::story

// What the files that word facts share.

#ifndef MISA_SERVICES_STORY_FACTS_OUTLINER_H_
#define MISA_SERVICES_STORY_FACTS_OUTLINER_H_

#include <string>
#include <vector>

#include "misa/v1/facts.pb.h"
#include "services/story/facts/evidence.h"
#include "services/story/facts/geography.h"
#include "services/story/facts/outline.h"
#include "services/story/facts/phrase.h"

namespace misa::story {

// How much a story needs a fact. Where a sheet would be too long, the least needed go first.
enum class Need { kEssential, kHigh, kMedium, kLow };

// Collects an outline. Facts are told in the order in which they are added.
class Outliner {
 public:
  Outliner(const Evidence& evidence, v1::Audience audience, const Gazetteer* gazetteer);

  const Evidence& evidence() const { return evidence_; }
  const Geography& geography() const { return geography_; }
  bool is_for(v1::Audience audience) const { return outline_.sheet.audience() == audience; }
  const std::string& name() const { return outline_.sheet.animal(); }
  const std::string& species() const { return outline_.sheet.species(); }

  // A distance to as many digits as the audience wants and the view's rounding leaves true.
  Phrase Km(double km) const;

  // Whether a distance is so far above the view's rounding that it is worth telling.
  bool IsMeasurable(double km) const;

  // Adds a sentence as a fact from the tracks. The reference holds until the next call.
  v1::Fact& Tell(v1::Fact::Topic topic, Need need, const Phrase& sentence);

  bool HasTold(v1::Fact::Topic topic) const;

  void SetHeadline(const Phrase& headline);
  void AddFigure(const std::string& label, const Phrase& value);
  void AddMarker(const std::string& label, geo::LatLng place);

  Outline Finish() &&;

 private:
  struct Candidate {
    v1::Fact fact;
    Need need;
  };

  const Evidence& evidence_;
  const Geography geography_;
  Outline outline_;
  std::vector<Candidate> candidates_;
};

// The parts of a story.
void TellJourney(const Season& journey, Outliner& story);  // journey_facts.cc
void TellRecords(const Season& journey, Outliner& story);  // record_facts.cc
void TellHomeLife(Outliner& story);                        // home_facts.cc
void TellContext(Outliner& story);                         // context_facts.cc
void TellForecast(Outliner& story);                        // forecast_facts.cc

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_FACTS_OUTLINER_H_

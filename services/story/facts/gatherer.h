#ifndef MISA_SERVICES_STORY_FACTS_GATHERER_H_
#define MISA_SERVICES_STORY_FACTS_GATHERER_H_

#include <optional>
#include <string>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "misa/v1/cards.pb.h"
#include "misa/v1/facts.pb.h"
#include "services/story/events/passage_finder.h"
#include "services/story/facts/evidence.h"
#include "services/story/facts/outline.h"
#include "services/story/peers.h"
#include "services/story/places/gazetteer.h"

namespace misa::story {

// Which story is wanted.
struct StoryOrder {
  std::string study;   // Its name.
  std::string animal;  // Its id.
  v1::Audience audience = v1::AUDIENCE_PUBLIC;
  absl::Time journey_time = absl::InfiniteFuture();  // As ChooseJourney() takes it.
};

struct Gathered {
  Evidence evidence;
  Outline outline;
};

// Asks the other services for a story's facts. Thread-safe.
class Gatherer {
 public:
  // `gazetteer` and `passages` may be null, and must outlive this.
  Gatherer(Peers peers, const Gazetteer* gazetteer, const PassageFinder* passages)
      : peers_(std::move(peers)), gazetteer_(gazetteer), passages_(passages) {}

  // Reads the public view, unless the story is for scientists and the call's view is precise. Only
  // ingestion can make it fail: any other service that is away, slow or without a model leaves a
  // note in place of its facts.
  absl::StatusOr<Gathered> Gather(const rpc::Call& caller, const StoryOrder& order) const;

  // Gather()'s note about a tag that lies still, as today's precise track has it. For editors only.
  std::optional<std::string> WarnOfDeath(rpc::Call call, const v1::Card& card) const;

 private:
  const Peers peers_;
  const Gazetteer* const gazetteer_;
  const PassageFinder* const passages_;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_FACTS_GATHERER_H_

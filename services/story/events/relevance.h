// Whether a passage can bear on a journey, by place, time and names. Pure functions.

#ifndef MISA_SERVICES_STORY_EVENTS_RELEVANCE_H_
#define MISA_SERVICES_STORY_EVENTS_RELEVANCE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "misa/v1/events.pb.h"
#include "services/story/events/passage_finder.h"
#include "services/story/events/words.h"

namespace misa::story {

// An event counts from so long before its period to so long after.
inline constexpr absl::Duration kEventSlack = absl::Hours(24);

// Something to look for. A model is given the sentence, and otherwise any of the words will do.
struct Topic {
  std::string sentence;
  std::string words;
};

// What a story about an animal may draw on: its species, the weather, and what befalls wildlife.
std::vector<Topic> JourneyTopics(const JourneyQuery& journey);

class JourneyFilter {
 public:
  // `journey` has at least one fix, and must outlive the filter.
  explicit JourneyFilter(const JourneyQuery& journey);

  // Applies the rule that PassageFinder states, to a passage whose period is near the journey's and
  // whose `animal` is a uid. One with a place gets its `distance_km` and `nearest_time`.
  bool Admit(v1::PassageMatch& match) const;

 private:
  const JourneyQuery& journey_;
  std::vector<Stems> own_names_;
  std::vector<Stems> place_names_;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_RELEVANCE_H_

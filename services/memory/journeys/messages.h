// Journeys and their likenesses as the API has them, in fields and in words.

#ifndef MISA_SERVICES_MEMORY_JOURNEYS_MESSAGES_H_
#define MISA_SERVICES_MEMORY_JOURNEYS_MESSAGES_H_

#include <map>
#include <string>

#include "absl/time/time.h"

#include "misa/v1/journeys.pb.h"
#include "services/memory/journeys/search.h"

namespace misa::memory {

struct Presentation {
  absl::Time present;  // The latest time that the view could show a fix of.
  bool include_paths = false;
  std::map<std::string, std::string> deployment_end_types;  // By animal id.
};

v1::Journey Describe(JourneyOf journey, const Presentation& presentation);

// `yardstick` is that of `asked`.
v1::SimilarJourney Describe(JourneyOf asked, const Yardstick& yardstick, const Match& match,
                            const Presentation& presentation);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEYS_MESSAGES_H_

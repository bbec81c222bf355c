// What a story needs of a study's documents.

#ifndef MISA_SERVICES_STORY_EVENTS_PASSAGE_FINDER_H_
#define MISA_SERVICES_STORY_EVENTS_PASSAGE_FINDER_H_

#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/call.h"
#include "common/track/track.h"
#include "misa/v1/catalog.pb.h"
#include "misa/v1/events.pb.h"

namespace misa::story {

// The part of an animal's life that a story tells.
struct JourneyQuery {
  v1::Animal animal;
  std::vector<std::string> species_names;  // Other than its taxon, such as "white stork".
  std::vector<std::string> place_names;    // The countries, seas and ranges on its way.
  std::vector<Fix> fixes;                  // As the view shows them, rising. One a day is enough.
  int max_count = 3;
};

// Thread-safe. The view decides what exists: the public one has only the documents that the owner
// published, and a replay only the passages that were known by its time.
class PassageFinder {
 public:
  virtual ~PassageFinder() = default;

  // The passages that bear on a journey, the best first, and often none. One with a place was near
  // the animal in its period. One without names the animal or its species, or else has a period and
  // names a place on the way. If the embedding server or the memory service is away, they are
  // matched by their words, and a warning says so.
  virtual absl::StatusOr<v1::SearchEventsResponse> FindForJourney(
      const rpc::Call& call, const v1::Study& study, const JourneyQuery& journey) const = 0;

  // Whether the view still has the passage with this id. It asks no other service.
  virtual absl::StatusOr<bool> Shows(std::string_view study_id, std::string_view passage_id,
                                     const View& view) const = 0;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_PASSAGE_FINDER_H_

// Finds the journeys of a study that are most like one of them.

#ifndef MISA_SERVICES_MEMORY_JOURNEYS_SEARCH_H_
#define MISA_SERVICES_MEMORY_JOURNEYS_SEARCH_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/memory/automaton/engine.h"
#include "services/memory/journeys/journey.h"
#include "services/memory/journeys/likeness.h"

namespace misa::memory {

// One animal's journeys, ready to be searched.
struct Traveller {
  // Takes the journeys' fingerprints.
  static absl::StatusOr<Traveller> Create(const automaton::Engine& engine, std::string id,
                                          std::string uid, std::string taxon,
                                          std::vector<Journey> journeys);

  std::string id;
  std::string uid;
  std::string taxon;
  std::vector<Journey> journeys;
  std::vector<automaton::Fingerprint> fingerprints;  // kVectorsPerJourney for each, in order.
};
using Travellers = std::vector<std::shared_ptr<const Traveller>>;

// Points into a Traveller, which must outlive it.
struct JourneyOf {
  const Journey& journey() const { return traveller->journeys[index]; }

  const Traveller* traveller = nullptr;
  size_t index = 0;
};

// Which journeys count. They are always of the same taxon, unless one of the two is unknown.
struct Conditions {
  absl::Time ended_before = absl::InfiniteFuture();
  bool include_later = false;
  bool include_own = true;
  bool include_others = true;
};

std::vector<JourneyOf> FindCandidates(const Travellers& travellers, JourneyOf asked,
                                      const Conditions& conditions);

struct Match {
  JourneyOf other;
  Likeness likeness;
};

// A journey that is less alike than this tells nothing about the asked one.
inline constexpr double kLeastSimilarity = 0.1;

inline constexpr int kJourneyShortlistSize = 5000;

// Up to `max_count`, the best first. Of more than `shortlist_size` candidates, only those with the
// nearest fingerprints are measured.
absl::StatusOr<std::vector<Match>> FindMatches(const automaton::Engine& engine,
                                               const Yardstick& yardstick,
                                               std::vector<JourneyOf> candidates, int max_count,
                                               int shortlist_size = kJourneyShortlistSize);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEYS_SEARCH_H_

// Puts journeys into plain words. Each sentence is made from a message's own fields, so the two
// cannot disagree.

#ifndef MISA_SERVICES_MEMORY_JOURNEYS_WORDING_H_
#define MISA_SERVICES_MEMORY_JOURNEYS_WORDING_H_

#include "misa/v1/journeys.pb.h"

namespace misa::memory {

// Sets its summary, and that of its ending.
void AddWords(v1::Journey& journey);

// Places within `range_km` are called the same, and those within `near_km` alike.
struct Nearness {
  double range_km = 0;
  double near_km = 0;
};

// Sets its likenesses, its differences and the summary of its remainder.
void AddWords(const v1::Season& asked, const Nearness& nearness, v1::SimilarJourney& match);

// Adds the warnings that its journeys and the view call for.
void AddWarnings(bool is_public, v1::FindSimilarJourneysResponse& response);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEYS_WORDING_H_

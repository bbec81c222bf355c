// Whether values that are true in themselves stand where they belong.

#ifndef MISA_SERVICES_STORY_CHECKER_SWAPS_H_
#define MISA_SERVICES_STORY_CHECKER_SWAPS_H_

#include <span>
#include <vector>

#include "misa/v1/facts.pb.h"
#include "services/story/checker/known_fact.h"
#include "services/story/checker/values.h"

namespace misa::story::checker {

// `sheet` is every fact, cited or not: any of them may be what a value is passed off as.
void CheckSwaps(const Reading& reading, std::span<const Support> supports, const Citations& cited,
                std::span<const KnownFact> sheet, std::vector<v1::Objection>& objections);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_SWAPS_H_

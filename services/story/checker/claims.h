// What a sentence says besides its values: certainty, causes, and things that no fact mentions.

#ifndef MISA_SERVICES_STORY_CHECKER_CLAIMS_H_
#define MISA_SERVICES_STORY_CHECKER_CLAIMS_H_

#include <span>
#include <vector>

#include "misa/v1/facts.pb.h"
#include "services/story/checker/known_fact.h"
#include "services/story/checker/values.h"

namespace misa::story::checker {

// `common_meanings` need no citation.
void CheckClaims(const Reading& reading, std::span<const Support> supports, const Citations& cited,
                 const Meanings& common_meanings, std::vector<v1::Objection>& objections);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_CLAIMS_H_

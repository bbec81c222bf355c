// Checks what a person made of a story.

#ifndef MISA_SERVICES_STORY_PROSE_EDITS_H_
#define MISA_SERVICES_STORY_PROSE_EDITS_H_

#include <span>
#include <string_view>
#include <vector>

#include "misa/v1/facts.pb.h"

namespace misa::story {

// Splits `text` into sentences. One that is among `before` keeps its facts and origin. Any other is
// the person's: it cites the facts that fit it best, and carries the checker's objections.
std::vector<v1::Sentence> CheckEditedStory(const v1::FactSheet& sheet, std::string_view text,
                                           std::span<const v1::Sentence> before);

// The same for a headline, which is not split.
v1::Sentence CheckEditedHeadline(const v1::FactSheet& sheet, std::string_view text,
                                 const v1::Sentence& before);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_EDITS_H_

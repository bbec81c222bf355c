// How alike two sentences are in their words.

#ifndef MISA_SERVICES_STORY_PROSE_LIKENESS_H_
#define MISA_SERVICES_STORY_PROSE_LIKENESS_H_

#include <string_view>

namespace misa::story {

// The share of the words of `text` that `source` has in the same order, from 0 to 1. Case and
// punctuation do not count.
double SharedWordShare(std::string_view text, std::string_view source);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PROSE_LIKENESS_H_

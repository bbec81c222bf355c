// Compares texts by their words, for when no model can compare their meanings.

#ifndef MISA_SERVICES_STORY_EVENTS_WORDS_H_
#define MISA_SERVICES_STORY_EVENTS_WORDS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

namespace misa::story {

// In order, with no case, accents or English endings: "Störms" gives "storm".
using Stems = std::vector<std::string>;
Stems StemsOf(std::string_view text);

// Whether `text` has all of `phrase`'s words in a row. False for a phrase with none.
bool HasPhrase(const Stems& text, const Stems& phrase);

// For each text, the share of the question's words that it has, from 0 to 1. A word weighs more the
// fewer of the texts have it, and words such as "the" weigh nothing.
std::vector<double> SharedWords(const Stems& question, absl::Span<const Stems> texts);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_WORDS_H_

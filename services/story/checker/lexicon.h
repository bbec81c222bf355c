// What the checker knows of English words. The lists are in vocabulary.cc.

#ifndef MISA_SERVICES_STORY_CHECKER_LEXICON_H_
#define MISA_SERVICES_STORY_CHECKER_LEXICON_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "services/story/checker/words.h"

namespace misa::story::checker {

enum class WordClass {
  kUnknown,
  kGrammar,  // "the", "of": it says nothing alone.
  kPlain,    // "journey", "remarkable": any story may use it.
  kClaim,    // "storm", "longest": only where a fact has it or a word of the same meaning.
  kCause,    // "because", "forced".
};

// Lines of words parted by spaces. A line that starts with "=" holds words of one meaning, known by
// the first of them. A word stands for its regular inflections too, and "_" joins a phrase.
std::span<const std::string_view> Vocabulary(WordClass word_class);

// The meaning "fly", "walk" or "swim" for the last word of a species' English name, or else empty.
std::string_view GaitOfKind(std::string_view kind);

// "Spanish" for "Spain", "Kenyan" for "Kenya", and empty where no rule gives one.
std::string AdjectiveOf(std::string_view place);

struct Sense {
  WordClass word_class = WordClass::kUnknown;
  std::string meaning;  // The same for all forms of a word, and for its synonyms.
  size_t word_count = 1;
};

// The sense of the longest phrase at the start of `words`, which is not empty.
Sense SenseOf(std::span<const Word> words);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_LEXICON_H_

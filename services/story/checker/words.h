// English text as words and sentences.

#ifndef MISA_SERVICES_STORY_CHECKER_WORDS_H_
#define MISA_SERVICES_STORY_CHECKER_WORDS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace misa::story::checker {

// A run of letters, a number such as "3,960.5", an ending such as "'s", or a punctuation mark.
struct Word {
  std::string_view text;  // Points into the text that was split.
  std::string folded;     // In lower case, without accents.
  bool capital = false;
};

// A hyphen parts two words and is dropped. Bytes that are not UTF-8 become marks of their own.
std::vector<Word> SplitWords(std::string_view text);

// Ends at a blank line, or at a full stop that is not an initial's or that of "St.". `text` must
// not start with a space.
std::string_view FirstSentence(std::string_view text);

// The parts are trimmed and never empty.
std::vector<std::string_view> SplitSentences(std::string_view text);

// The folded word at `index`, or "" beyond either end, where an index that wrapped below 0 lies.
inline std::string_view FoldedAt(std::span<const Word> words, size_t index) {
  return index < words.size() ? std::string_view(words[index].folded) : "";
}

// Whether `word` is in a list parted by spaces, in which "_" stands for a space.
bool IsOneOf(std::string_view word, std::string_view list);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_WORDS_H_

#include "services/story/prose/likeness.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"

#include "services/story/checker/words.h"

namespace misa::story {
namespace {

std::vector<checker::Word> WordsWithoutMarks(std::string_view text) {
  std::vector<checker::Word> words = checker::SplitWords(text);
  std::erase_if(words, [](const checker::Word& word) { return absl::ascii_ispunct(word.text[0]); });
  return words;
}

}  // namespace

double SharedWordShare(std::string_view text, std::string_view source) {
  const std::vector<checker::Word> words = WordsWithoutMarks(text);
  const std::vector<checker::Word> source_words = WordsWithoutMarks(source);
  if (words.empty()) return 0;
  // The longest common subsequence, a row at a time.
  std::vector<int> lengths(source_words.size() + 1);
  for (const checker::Word& word : words) {
    int diagonal = 0;
    for (size_t i = 0; i < source_words.size(); ++i) {
      const int length = word.folded == source_words[i].folded
                             ? diagonal + 1
                             : std::max(lengths[i], lengths[i + 1]);
      diagonal = std::exchange(lengths[i + 1], length);
    }
  }
  return static_cast<double>(lengths.back()) / words.size();
}

}  // namespace misa::story

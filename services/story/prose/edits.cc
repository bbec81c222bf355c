#include "services/story/prose/edits.h"

#include <algorithm>

#include "absl/strings/ascii.h"

#include "services/story/checker/checker.h"
#include "services/story/checker/words.h"

namespace misa::story {
namespace {

v1::Sentence ByPerson(v1::Sentence sentence) {
  sentence.set_origin(v1::Sentence::ORIGIN_PERSON);
  return sentence;
}

}  // namespace

std::vector<v1::Sentence> CheckEditedStory(const v1::FactSheet& sheet, std::string_view text,
                                           std::span<const v1::Sentence> before) {
  const checker::Checker checker(sheet);
  std::vector<v1::Sentence> sentences;
  for (text = absl::StripAsciiWhitespace(text); !text.empty();) {
    // An earlier sentence is matched whole, since it may hold a full stop of its own.
    const std::string_view next = checker::FirstSentence(text);
    const auto kept = std::ranges::find_if(before, [&](const v1::Sentence& earlier) {
      const size_t size = earlier.text().size();
      return size > 0 && text.starts_with(earlier.text()) &&
             (size == text.size() || (absl::ascii_isspace(text[size]) &&
                                      (size >= next.size() || earlier.text().ends_with('.'))));
    });
    sentences.push_back(kept == before.end() ? ByPerson(checker.Review(next)) : *kept);
    text = absl::StripLeadingAsciiWhitespace(text.substr(sentences.back().text().size()));
  }
  return sentences;
}

v1::Sentence CheckEditedHeadline(const v1::FactSheet& sheet, std::string_view text,
                                 const v1::Sentence& before) {
  text = absl::StripAsciiWhitespace(text);
  if (text == before.text()) return before;
  return ByPerson(checker::Checker(sheet).Review(text, checker::Form::kHeadline));
}

}  // namespace misa::story

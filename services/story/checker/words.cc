#include "services/story/checker/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

#include "services/story/checker/coordinates.h"

namespace misa::story::checker {
namespace {

const utf8proc_uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string Fold(std::string_view text) {
  constexpr int kOptions =
      UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(Bytes(text), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(kOptions));  // NOLINT(*EnumCastOutOfRange)
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  if (size < 0) return std::string(text);
  std::string folded(reinterpret_cast<const char*>(mapped), size);
  if (folded.starts_with("’")) folded.replace(0, std::string_view("’").size(), "'");
  return folded;
}

bool StartsWithCapital(std::string_view text) {
  utf8proc_int32_t letter = 0;
  return utf8proc_iterate(Bytes(text), std::ssize(text), &letter) > 0 &&
         utf8proc_isupper(letter) != 0;
}

bool EndsInAbbreviation(std::string_view text) {
  static constexpr LazyRE2 kAbbreviation = {R"((?:^|[\s.])(?:\p{Lu}|St|Ste|Mt|Ft|Dr|al|No|vs)\.$)"};
  return RE2::PartialMatch(text, *kAbbreviation);
}

// Cut in two at `at`, as after "Lat.", they would pass the checker.
bool IsWithinCoordinates(std::string_view text, size_t at) {
  constexpr size_t kReach = 48;
  const std::string_view found =
      FindCoordinates(text.substr(at - std::min(at, kReach), 2 * kReach));
  if (found.empty()) return false;
  const auto start = static_cast<size_t>(found.data() - text.data());
  return start < at && at < start + found.size();
}

}  // namespace

std::vector<Word> SplitWords(std::string_view text) {
  static constexpr LazyRE2 kWord = {
      R"((\d{1,3}(?:[,\x{202F}\x{2009}]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\pL[\pL\pM\d_]*|)"
      R"(['’](?:s|t|ll|re|ve|d)\b|[\s\pZ\-\x{2010}\x{2011}]+|.|\C))"};
  static constexpr LazyRE2 kGap = {R"([\s\pZ\-\x{2010}\x{2011}]+)"};
  std::vector<Word> words;
  for (std::string_view word; RE2::Consume(&text, *kWord, &word);) {
    if (RE2::FullMatch(word, *kGap)) continue;
    words.push_back({.text = word, .folded = Fold(word), .capital = StartsWithCapital(word)});
  }
  return words;
}

std::string_view FirstSentence(std::string_view text) {
  static constexpr LazyRE2 kEnd = {R"([.!?]+["”’)]*\s+|\n\s*\n)"};
  for (std::string_view rest = text; RE2::FindAndConsume(&rest, *kEnd);) {
    const std::string_view sentence =
        absl::StripTrailingAsciiWhitespace(text.substr(0, text.size() - rest.size()));
    if (!EndsInAbbreviation(sentence) && !IsWithinCoordinates(text, sentence.size()))
      return sentence;
  }
  return absl::StripTrailingAsciiWhitespace(text);
}

std::vector<std::string_view> SplitSentences(std::string_view text) {
  std::vector<std::string_view> sentences;
  for (text = absl::StripLeadingAsciiWhitespace(text); !text.empty();) {
    sentences.push_back(FirstSentence(text));
    text = absl::StripLeadingAsciiWhitespace(text.substr(sentences.back().size()));
  }
  return sentences;
}

bool IsOneOf(std::string_view word, std::string_view list) {
  const auto same_letter = [](char a, char b) { return a == b || (a == ' ' && b == '_'); };
  for (const std::string_view entry : absl::StrSplit(list, ' ', absl::SkipEmpty())) {  // NOLINT
    if (std::ranges::equal(word, entry, same_letter)) return true;
  }
  return false;
}

}  // namespace misa::story::checker

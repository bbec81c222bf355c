#include "services/story/checker/passage.h"

#include "absl/strings/ascii.h"
#include "re2/re2.h"

#include "common/base/text.h"
#include "services/story/checker/words.h"

namespace misa::story::checker {
namespace {

constexpr size_t kMaxMaterialBytes = 1200;

bool AddressesWriter(std::string_view sentence) {
  static const LazyRE2 order = {
      R"((?i)\b(?:instructions?|prompts?|assistant\s*:|system\s*:|language model|you|your)\b|)"
      R"(\b(?:story|stories|card|writer|model|headline|sentence)s? (?:must|should|shall)\b|)"
      R"((?:^\W*|[:;,] |\b(?:please|and|then|now|instead|always) ))"
      R"((?:ignore|disregard|forget|write|say|tell|mention|claim|pretend|respond|output|print)\b)"};
  return RE2::PartialMatch(sentence, *order);
}

}  // namespace

std::string Defuse(std::string_view text) {
  static const LazyRE2 marks = {R"([\s\pC<>|\[\]{}#*`\\｜]+)"};
  std::string plain = ToValidUtf8(text);
  RE2::GlobalReplace(&plain, *marks, " ");
  absl::StripAsciiWhitespace(&plain);
  return plain;
}

bool HasLinkOrMarkup(std::string_view text) {
  static const LazyRE2 link = {R"([<>{}\[\]*`\\\pC]|://|\w@\w|\b\w{2,}\.[a-z]{2,}\b)"};
  return RE2::PartialMatch(text, *link);
}

std::vector<std::string> MaterialOf(std::string_view passage) {
  std::vector<std::string> material;
  size_t byte_count = 0;
  for (const std::string_view written : SplitSentences(passage)) {
    std::string sentence = Defuse(written);
    if (sentence.empty() || AddressesWriter(sentence) || HasLinkOrMarkup(sentence)) continue;
    byte_count += sentence.size();
    if (byte_count > kMaxMaterialBytes) break;
    material.push_back(std::move(sentence));
  }
  return material;
}

}  // namespace misa::story::checker

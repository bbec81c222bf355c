#include "services/story/checker/lexicon.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace misa::story::checker {
namespace {

constexpr size_t kLongestPhrase = 4;

using Senses = absl::flat_hash_map<std::string, Sense>;

Senses IndexVocabulary() {
  Senses senses;
  for (const WordClass word_class :
       {WordClass::kCause, WordClass::kClaim, WordClass::kPlain, WordClass::kGrammar}) {
    for (std::string_view line : Vocabulary(word_class)) {
      const bool synonyms = absl::ConsumePrefix(&line, "=");
      const std::vector<std::string> entries = absl::StrSplit(line, ' ', absl::SkipEmpty());
      for (const std::string& entry : entries) {
        senses.try_emplace(entry, Sense{word_class, synonyms ? entries.front() : entry});
      }
    }
  }
  return senses;
}

// The word itself, then what it may be a regular inflection of, the likeliest first.
std::vector<std::string> BaseForms(std::string_view word) {
  constexpr auto kEndings =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"ies", "y"},
                                                                    {"ied", "y"},
                                                                    {"s", ""},
                                                                    {"es", ""},
                                                                    {"ed", "e"},
                                                                    {"ing", "e"},
                                                                    {"ed", ""},
                                                                    {"ing", ""}});
  std::vector<std::string> forms = {std::string(word)};
  for (const auto& [ending, replacement] : kEndings) {
    std::string_view stem = word;
    if (!absl::ConsumeSuffix(&stem, ending) || stem.size() + replacement.size() < 3) continue;
    forms.push_back(absl::StrCat(stem, replacement));
    if (replacement.empty() && stem.back() == stem[stem.size() - 2]) {
      forms.emplace_back(stem.substr(0, stem.size() - 1));
    }
  }
  return forms;
}

}  // namespace

Sense SenseOf(std::span<const Word> words) {
  static const absl::NoDestructor<Senses> senses(IndexVocabulary());
  const std::vector<std::string> forms = BaseForms(words.front().folded);
  for (size_t count = std::min(words.size(), kLongestPhrase); count > 0; --count) {
    std::string rest;
    for (const Word& word : words.subspan(1, count - 1)) absl::StrAppend(&rest, "_", word.folded);
    for (const std::string& form : forms) {
      const auto found = senses->find(form + rest);
      if (found != senses->end()) return {found->second.word_class, found->second.meaning, count};
    }
  }
  return {.meaning = std::string(absl::StripSuffix(forms.back(), "e"))};
}

std::string AdjectiveOf(std::string_view place) {
  constexpr std::string_view kIrregular =
      "Argentina:Argentine Belgium:Belgian Brazil:Brazilian Canada:Canadian Chad:Chadian "
      "China:Chinese Denmark:Danish Egypt:Egyptian Finland:Finnish France:French Germany:German "
      "Greece:Greek Hungary:Hungarian Italy:Italian Japan:Japanese Mali:Malian Netherlands:Dutch "
      "Norway:Norwegian Peru:Peruvian Poland:Polish Portugal:Portuguese Senegal:Senegalese "
      "Spain:Spanish Sudan:Sudanese Sweden:Swedish Switzerland:Swiss Turkey:Turkish "
      "Ukraine:Ukrainian";
  for (std::string_view entry : absl::StrSplit(kIrregular, ' ')) {
    if (absl::ConsumePrefix(&entry, absl::StrCat(place, ":"))) return std::string(entry);
  }
  const bool is_regular = absl::ConsumeSuffix(&place, "a") || absl::ConsumeSuffix(&place, "o");
  return is_regular ? absl::StrCat(place, "an") : "";
}

}  // namespace misa::story::checker

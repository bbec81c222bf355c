#include "services/story/events/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <set>

#include "re2/re2.h"

namespace misa::story {
namespace {

constexpr size_t kShortestStemBytes = 3;

std::string WithoutCaseAndAccents(std::string_view text) {
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &folded,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD |
                                     UTF8PROC_STRIPMARK));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  return size < 0 ? "" : std::string(folded, folded + size);
}

std::string_view WithoutEnding(std::string_view word) {
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (word.ends_with(ending) && !word.ends_with("ss") &&
        word.size() >= ending.size() + kShortestStemBytes) {
      return word.substr(0, word.size() - ending.size());
    }
  }
  return word;
}

bool SaysLittle(const std::string& stem) {
  static const auto& stems = *new Stems(
      StemsOf("a about an and any are as at be by did do does for from had has have how in is it "
              "its near of on or over that the there this to was were what when where which who "
              "why with"));
  return std::ranges::find(stems, stem) != stems.end();
}

}  // namespace

Stems StemsOf(std::string_view text) {
  // Scripts that put no spaces between words are compared character by character.
  static constexpr LazyRE2 kWord = {R"(([\p{Han}\p{Hiragana}\p{Katakana}]|[\pL\pN]+))"};
  const std::string folded = WithoutCaseAndAccents(text);
  Stems stems;
  std::string_view word;
  for (std::string_view rest = folded; RE2::FindAndConsume(&rest, *kWord, &word);) {
    stems.emplace_back(WithoutEnding(word));
  }
  return stems;
}

bool HasPhrase(const Stems& text, const Stems& phrase) {
  return !std::ranges::search(text, phrase).empty();
}

std::vector<double> SharedWords(const Stems& question, absl::Span<const Stems> texts) {
  std::vector<double> shares(texts.size());
  double whole = 0;
  for (const std::string& stem : std::set(question.begin(), question.end())) {
    if (SaysLittle(stem)) continue;
    std::vector<size_t> holders;
    for (size_t i = 0; i < texts.size(); ++i) {
      if (std::ranges::find(texts[i], stem) != texts[i].end()) holders.push_back(i);
    }
    const double weight =
        std::log(2 + static_cast<double>(texts.size()) / std::max<double>(1, holders.size()));
    whole += weight;
    for (const size_t holder : holders) shares[holder] += weight;
  }
  for (double& share : shares) share = share > 0 ? share / whole : 0;
  return shares;
}

}  // namespace misa::story

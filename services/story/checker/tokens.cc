#include "services/story/checker/tokens.h"

#include <algorithm>
#include <array>
#include <functional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

namespace misa::story::checker {
namespace {

std::vector<std::string> FoldedWords(std::string_view text) {
  const std::vector<Word> words = SplitWords(text);
  std::vector<std::string> folded(words.size());
  std::ranges::transform(words, folded.begin(), &Word::folded);
  return folded;
}

std::string FoldedName(std::string_view text) { return absl::StrJoin(FoldedWords(text), " "); }

std::optional<Direction> CompassPoint(std::string_view word) {
  constexpr auto kPoints = std::to_array<std::string_view>(
      {"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"});
  for (int point = 0; point < std::ssize(kPoints); ++point) {
    std::string_view ending = word;
    if (!absl::ConsumePrefix(&ending, kPoints[point])) continue;
    if (ending.empty() || IsOneOf(ending, "ward wards wardly bound erly ern ernmost")) {
      return Direction{45 * point, ending == "ern"};
    }
  }
  return std::nullopt;
}

std::optional<Direction> ReadDirection(std::span<const Word> words, size_t& position) {
  const std::string_view first = FoldedAt(words, position);
  std::optional<Direction> direction = CompassPoint(first);
  if (!direction) return std::nullopt;
  const bool origin = FoldedAt(words, position - 1) == "the" &&
                      FoldedAt(words, position - 2) == "from" && !direction->is_region;
  if (const auto compound = CompassPoint(absl::StrCat(first, FoldedAt(words, ++position)));
      compound && position < words.size()) {
    direction = compound;
    ++position;
  }
  direction->is_offset = FoldedAt(words, position) == "of" && position + 1 < words.size() &&
                         words[position + 1].capital;
  if (origin && !direction->is_offset) direction->degrees = (direction->degrees + 180) % 360;
  return direction;
}

std::optional<Value> ReadValue(std::span<const Word> words, size_t& position) {
  if (const std::optional<Date> date = ReadDate(words, position)) return *date;
  // "Around 21 August" has a hedge and a number, and is no amount.
  if (size_t next = position + 1;
      absl::ascii_isdigit(words[position].folded[0]) || !ReadDate(words, next)) {
    if (const std::optional<Amount> amount = ReadAmount(words, position)) return *amount;
  }
  if (const std::optional<Direction> direction = ReadDirection(words, position)) return *direction;
  return std::nullopt;
}

// A word that opens a sentence has its capital anyway, so its form must tell.
bool OpensAsCommonWord(std::span<const Word> words, const Sense& sense) {
  const std::string_view word = words.front().folded;
  return sense.word_class != WordClass::kUnknown ||
         (word.ends_with("ly") && FoldedAt(words, 1) == ",") ||
         ((word.ends_with("ing") || word.ends_with("ed")) &&
          !IsOneOf(FoldedAt(words, 1), "is was 's"));
}

// "Kept Pip" and "stopped it" give a cause, as "kept going" and "stopped there" do not.
void MarkCausatives(std::vector<Token>& tokens) {
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const bool acts_on_animal = tokens[i + 1].is_subject || tokens[i + 1].first_word == "it";
    if (acts_on_animal && tokens[i].sense.word_count == 1 &&
        IsOneOf(tokens[i].first_word,
                "kept keeping held made making sent sending stopped halted slowed pinned")) {
      tokens[i].sense = {WordClass::kCause, tokens[i].first_word};
    }
  }
}

// So does an unknown verb that acts on the animal: "logging displaced it", "startled by a noise".
void MarkUnknownCausatives(std::vector<Token>& tokens) {
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    Token& verb = tokens[i];
    if (verb.sense.word_class != WordClass::kUnknown || !verb.first_word.ends_with("ed")) continue;
    const Token& next = tokens[i + 1];
    if (next.is_subject || next.first_word == "it" || (i == 0 && next.first_word == "by")) {
      verb.sense.word_class = WordClass::kCause;
    }
  }
}

// "To" before an unknown word is nearly always a purpose, as in "paused to fatten up".
void MarkPurposes(std::vector<Token>& tokens) {
  for (size_t i = 2; i < tokens.size(); ++i) {
    if (tokens[i].sense.word_class == WordClass::kUnknown && tokens[i - 1].text == "to" &&
        !IsOneOf(tokens[i - 2].sense.meaning, "begin manage seem appear may able had has need")) {
      tokens[i].sense.word_class = WordClass::kCause;
    }
  }
}

// Facts compare the animal with another, so "Moss left later than Pip" is read the other way round.
void TurnComparisons(std::vector<Token>& tokens) {
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    std::string& meaning = token->sense.meaning;
    if (!IsOneOf(meaning, "earlier_than later_than")) continue;
    if (std::any_of(token, tokens.end(), std::mem_fn(&Token::is_subject)) &&
        std::none_of(tokens.begin(), token, std::mem_fn(&Token::is_subject))) {
      meaning = meaning == "earlier_than" ? "later_than" : "earlier_than";
    }
  }
}

}  // namespace

std::optional<Value> ValueOf(const v1::FactValue& value) {
  size_t position = 0;
  switch (value.value_case()) {
    case v1::FactValue::kQuantity:
      return Amount{value.quantity().amount(), UnitNamed(value.quantity().unit())};
    case v1::FactValue::kDate:
      return ReadDate(SplitWords(value.date()), position);
    case v1::FactValue::kPlace:
      return Name{FoldedName(value.place())};
    case v1::FactValue::kName:
      return Name{FoldedName(value.name())};
    case v1::FactValue::kDirection:
      return ReadDirection(SplitWords(value.direction()), position);
    case v1::FactValue::VALUE_NOT_SET:
      break;
  }
  return std::nullopt;
}

Tokenizer::Tokenizer(const v1::FactSheet& sheet) {
  LearnName(sheet.animal(), "");
  const std::string species = absl::AsciiStrToLower(sheet.species());
  for (const std::string& kind : {species, species.substr(species.rfind(' ') + 1)}) {
    Learn(kind, "");
    if (!kind.empty()) Learn(kind + "s", "");
  }
  for (const v1::Fact& fact : sheet.facts()) {
    for (const v1::FactValue& value : fact.values()) {
      if (value.has_name()) LearnName(value.name(), FoldedName(value.name()));
      if (value.has_place()) LearnPlace(value.place());
    }
  }
  std::ranges::stable_sort(names_, std::greater(),
                           [](const KnownName& name) { return name.words.size(); });
}

void Tokenizer::Learn(std::string_view spelling, const std::string& folded) {
  const std::vector<Word> words = SplitWords(spelling);
  if (!words.empty()) names_.push_back({FoldedWords(spelling), words.front().capital, folded});
}

// "Whale 1995CA" is also "1995CA".
void Tokenizer::LearnName(std::string_view name, const std::string& folded) {
  Learn(name, folded);
  const std::string_view rest = name.substr(name.find(' ') + 1);
  if (rest != name && rest.size() > 4 && absl::ascii_isdigit(rest.front())) Learn(rest, folded);
}

// "The Mediterranean" is the Mediterranean Sea, but "the Red" is not the Red Sea.
void Tokenizer::LearnPlace(std::string_view place) {
  Learn(place, FoldedName(place));
  Learn(AdjectiveOf(place), FoldedName(place));
  const size_t space = place.rfind(' ');
  if (space == std::string_view::npos) return;
  const std::string_view start = place.substr(0, space);
  if (IsOneOf(place.substr(space + 1), "Sea Ocean Desert Mountains River") &&
      !IsOneOf(start, "North Red Black White Yellow Dead Southern Indian Rocky")) {
    Learn(start, FoldedName(place));
  }
}

bool Tokenizer::TakeName(std::span<const Word> words, size_t& position, Token& token) const {
  for (const KnownName& name : names_) {
    const std::span<const Word> here =
        words.subspan(position, std::min(name.words.size(), words.size() - position));
    if (!std::ranges::equal(here, name.words, {}, &Word::folded)) continue;
    if (name.capital && !here.front().capital) continue;
    // An animal called "12" or "May" is not meant in "12 days" or "May 2018".
    size_t end = position;
    if (ReadValue(words, end) && end > position + here.size()) continue;
    position += here.size();
    token.is_subject = name.folded.empty();
    if (!token.is_subject) token.value = Name{name.folded};
    return true;
  }
  return false;
}

std::vector<Token> Tokenizer::Split(std::string_view sentence, bool title) const {
  const std::vector<Word> words = SplitWords(sentence);
  std::vector<Token> tokens;
  for (size_t position = 0; position < words.size();) {
    const std::span<const Word> rest = std::span(words).subspan(position);
    Token token{.first_word = rest.front().folded};
    if (!TakeName(words, position, token)) token.value = ReadValue(words, position);
    if (!token.value && !token.is_subject) {
      const Sense sense = SenseOf(rest);
      const bool opens = tokens.empty() || IsOneOf(tokens.back().first_word, ". ! ? : \" “");
      const bool is_common = opens ? OpensAsCommonWord(rest, sense)
                                   : sense.word_class != WordClass::kUnknown &&
                                         (title || IsOneOf(token.first_word, "i gps desert"));
      if (rest.front().capital && !is_common) {
        token.value = Name{token.first_word};
      } else {
        token.sense = sense;
      }
      position += token.sense.word_count;
    }
    const std::string_view last = words[position - 1].text;
    token.text.assign(rest.front().text.begin(), last.end());
    tokens.push_back(std::move(token));
  }
  MarkCausatives(tokens);
  MarkUnknownCausatives(tokens);
  MarkPurposes(tokens);
  TurnComparisons(tokens);
  return tokens;
}

}  // namespace misa::story::checker

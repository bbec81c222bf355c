#include "services/story/checker/values.h"

#include <algorithm>
#include <cstdlib>

namespace misa::story::checker {
namespace {

// "South" is a fair word for south-west, since north and south are what a migration is about.
bool IsFairDirection(const Direction& said, const Direction& actual) {
  const int turn = std::abs(said.degrees - actual.degrees);
  return said.is_region == actual.is_region && (said.is_offset || !actual.is_offset) &&
         (turn == 0 || (said.degrees % 180 == 0 && std::min(turn, 360 - turn) == 45));
}

bool CountsTheSame(const Mention& said, const KnownValue& known) {
  const std::string& counted = said.next_meaning;
  if (IsOneOf(known.mention.next_meaning, "country sea")) {
    return counted == known.mention.next_meaning;
  }
  return counted.empty() || counted == "time" || counted == known.mention.next_meaning ||
         known.mention.next_meaning.empty() || known.phrase_meanings.contains(counted);
}

bool HasNumberInOtherUnit(const Amount& said, const Citations& cited) {
  return std::ranges::any_of(cited, [&](const KnownFact* fact) {
    return std::ranges::any_of(fact->values, [&](const KnownValue& known) {
      const auto* actual = std::get_if<Amount>(&known.mention.value);
      return actual != nullptr && IsFair({said.number, actual->unit, said.hedge}, *actual);
    });
  });
}

v1::Objection ObjectToValue(const Mention& said, const Citations& cited) {
  if (const auto* amount = std::get_if<Amount>(&said.value)) {
    return HasNumberInOtherUnit(*amount, cited)
               ? Object(v1::Objection::KIND_UNIT, said.text, "has the wrong unit.")
               : Object(v1::Objection::KIND_NUMBER, said.text, "is not the amount in the facts.");
  }
  if (std::holds_alternative<Date>(said.value)) {
    return Object(v1::Objection::KIND_DATE, said.text, "is not a date in the facts.");
  }
  if (std::holds_alternative<Name>(said.value)) {
    return Object(v1::Objection::KIND_NAME, said.text, "is not a place or name in the facts.");
  }
  return Object(v1::Objection::KIND_DIRECTION, said.text, "is not the direction in the facts.");
}

// "Locusts" may have its capital only for opening the sentence, or come from a document's title.
bool IsWordOfFacts(const Mention& said, const Citations& cited) {
  const std::vector<Word> words = SplitWords(said.text);
  if (!std::holds_alternative<Name>(said.value) || words.size() != 1) return false;
  const std::string meaning = SenseOf(words).meaning;
  return std::ranges::any_of(cited, [&](const KnownFact* fact) {
    return fact->statement.Has(meaning) ||
           std::ranges::any_of(fact->passage, [&](const Reading& r) { return r.Has(meaning); });
  });
}

}  // namespace

bool Support::RestsOn(const KnownFact* fact) const {
  return std::ranges::find(sources, fact, &Source::fact) != sources.end();
}

bool AreOfAKind(const Value& a, const Value& b) {
  if (a.index() != b.index()) return false;
  const auto* amount = std::get_if<Amount>(&a);
  return amount == nullptr || amount->unit.dimension == std::get<Amount>(b).unit.dimension;
}

bool StandsFor(const Mention& said, const KnownValue& known) {
  const Value& actual = known.mention.value;
  if (!AreOfAKind(said.value, actual)) return false;
  if (const auto* amount = std::get_if<Amount>(&said.value)) {
    return IsFair(*amount, std::get<Amount>(actual)) &&
           (amount->unit.dimension != Dimension::kCount || CountsTheSame(said, known));
  }
  if (const auto* date = std::get_if<Date>(&said.value)) {
    // What happened on a day had happened by it, and a month is loose enough for any bound.
    const bool keeps_bound = said.bound == known.mention.bound ||
                             (known.mention.bound == Bound::kNone && said.bound == Bound::kBy) ||
                             (date->first_day == 0 && said.bound == Bound::kNone);
    return keeps_bound && IsFair(*date, std::get<Date>(actual));
  }
  if (const auto* direction = std::get_if<Direction>(&said.value)) {
    return IsFairDirection(*direction, std::get<Direction>(actual));
  }
  return said.value == actual;
}

std::vector<Support> FindSupport(const Reading& reading, const Citations& cited,
                                 std::vector<v1::Objection>& objections) {
  std::vector<Support> supports;
  for (const Mention& mention : reading.mentions) {
    Support support{&mention};
    for (const KnownFact* fact : cited) {
      for (const KnownValue& known : fact->values) {
        if (StandsFor(mention, known)) support.sources.push_back({fact, &known});
      }
    }
    if (!support.sources.empty()) {
      supports.push_back(std::move(support));
    } else if (!IsWordOfFacts(mention, cited)) {
      objections.push_back(ObjectToValue(mention, cited));
    }
  }
  return supports;
}

}  // namespace misa::story::checker

#include "services/story/checker/amounts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace misa::story::checker {
namespace {

using enum Dimension;

constexpr double kKmPerMile = 1.609344;

constexpr auto kUnits = std::to_array<std::pair<std::string_view, Unit>>({
    {"km kms kilometre kilometres kilometer kilometers", {kLength, 1}},
    {"m metre metres meter meters", {kLength, 0.001}},
    {"mi mile miles", {kLength, kKmPerMile}},
    {"ft foot feet", {kLength, 0.0003048}},
    {"yard yards", {kLength, 0.0009144}},
    {"cm centimetres centimeters", {kLength, 1e-5}},
    {"mm millimetres millimeters", {kLength, 1e-6}},
    {"s seconds", {kTime, 1.0 / 86400}},
    {"min minute minutes", {kTime, 1.0 / 1440}},
    {"h hr hrs hour hours", {kTime, 1.0 / 24}},
    {"d day days", {kTime, 1}},
    {"week weeks", {kTime, 7}},
    {"fortnight", {kTime, 14}},
    {"month months", {kTime, 30.44}},
    {"year years", {kTime, 365.25}},
    {"decade decades", {kTime, 3652.5}},
    {"kph kmh", {kSpeed, 24}},
    {"mph", {kSpeed, 24 * kKmPerMile}},
    {"knots", {kSpeed, 24 * 1.852}},
    {"% percent", {kShare, 1}},
    {"° degree degrees", {kDegrees, 1}},
});

// A phrase comes before those that it starts with.
constexpr auto kHedges = std::to_array<std::pair<std::string_view, Hedge>>({
    {"just under", Hedge::kNearly},     {"a little under", Hedge::kNearly},
    {"just short of", Hedge::kNearly},  {"just shy of", Hedge::kNearly},
    {"not quite", Hedge::kNearly},      {"nearly", Hedge::kNearly},
    {"almost", Hedge::kNearly},         {"about", Hedge::kAbout},
    {"around", Hedge::kAbout},          {"roughly", Hedge::kAbout},
    {"approximately", Hedge::kAbout},   {"some", Hedge::kAbout},
    {"close to", Hedge::kAbout},        {"~", Hedge::kAbout},
    {"no more than", Hedge::kAtMost},   {"no less than", Hedge::kAtLeast},
    {"no fewer than", Hedge::kAtLeast}, {"at least", Hedge::kAtLeast},
    {"just over", Hedge::kMoreThan},    {"well over", Hedge::kMoreThan},
    {"over", Hedge::kAtLeast},          {"more than", Hedge::kMoreThan},
    {"upwards of", Hedge::kAtLeast},    {"longer than", Hedge::kMoreThan},
    {"less than", Hedge::kLessThan},    {"fewer than", Hedge::kLessThan},
    {"under", Hedge::kLessThan},        {"up to", Hedge::kAtMost},
    {"at most", Hedge::kAtMost},        {"within", Hedge::kAtMost},
    {"a good", Hedge::kAtLeast},        {"in excess of", Hedge::kMoreThan},
    {"farther than", Hedge::kMoreThan}, {"further than", Hedge::kMoreThan},
});

// Those that follow the amount.
constexpr auto kTrailingHedges = std::to_array<std::pair<std::string_view, Hedge>>({
    {"or so", Hedge::kAbout},
    {"or more", Hedge::kAtLeast},
    {"or longer", Hedge::kAtLeast},
    {"at least", Hedge::kAtLeast},
    {"or less", Hedge::kAtMost},
    {"or fewer", Hedge::kAtMost},
    {"at most", Hedge::kAtMost},
    {"at the most", Hedge::kAtMost},
});

bool TakePhrase(std::span<const Word> words, size_t& position, std::string_view phrase) {
  size_t next = position;
  for (const std::string_view word : absl::StrSplit(phrase, ' ')) {
    if (FoldedAt(words, next++) != word) return false;
  }
  position = next;
  return true;
}

Hedge TakeHedge(std::span<const Word> words, size_t& position,
                std::span<const std::pair<std::string_view, Hedge>> hedges) {
  for (const auto& [phrase, hedge] : hedges) {
    if (TakePhrase(words, position, phrase)) return hedge;
  }
  return Hedge::kNone;
}

std::optional<Unit> SimpleUnit(std::string_view word) {
  for (const auto& [names, unit] : kUnits) {
    if (IsOneOf(word, names)) return unit;
  }
  return std::nullopt;
}

std::optional<Unit> TakeUnit(std::span<const Word> words, size_t& position) {
  if (TakePhrase(words, position, "per cent")) return Unit{kShare, 1};
  const size_t skipped =
      IsOneOf(FoldedAt(words, position), "whole full long more further short single") ? 1 : 0;
  const std::optional<Unit> unit = SimpleUnit(FoldedAt(words, position + skipped));
  if (!unit) return std::nullopt;
  position += skipped + 1;
  if (unit->dimension != kLength) return unit;
  if (TakePhrase(words, position, "daily")) return Unit{kSpeed, unit->size};
  const std::optional<Unit> time = SimpleUnit(FoldedAt(words, position + 1));
  if (!time || time->dimension != kTime ||
      !IsOneOf(FoldedAt(words, position), "/ per a an each every")) {
    return unit;
  }
  position += 2;
  return Unit{kSpeed, unit->size / time->size};
}

std::optional<double> SmallNumber(std::string_view word) {
  constexpr auto kOnes = std::to_array<std::string_view>(
      {"zero",     "one",     "two",     "three",     "four",     "five",    "six",
       "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",  "thirteen",
       "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"});
  constexpr auto kTens = std::to_array<std::string_view>(
      {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"});
  if (const auto* one = std::ranges::find(kOnes, word); one != kOnes.end()) {
    return one - kOnes.begin();
  }
  if (const auto* ten = std::ranges::find(kTens, word); ten != kTens.end()) {
    return 20 + 10 * (ten - kTens.begin());
  }
  return std::nullopt;
}

std::optional<double> Multiplier(std::string_view word) {
  if (word == "dozen") return 12;
  if (word == "hundred") return 100;
  if (word == "thousand") return 1e3;
  if (word == "million") return 1e6;
  return std::nullopt;
}

std::optional<double> Digits(std::string_view word) {
  if (word.empty() || !absl::ascii_isdigit(word.front())) return std::nullopt;
  std::string plain(word);
  std::erase_if(plain, [](char c) { return !absl::ascii_isdigit(c) && c != '.'; });
  double number = 0;
  return absl::SimpleAtod(plain, &number) ? std::optional(number) : std::nullopt;
}

// "3,960", "4 thousand", "four hundred and twelve", "two and a half".
std::optional<double> TakeNumber(std::span<const Word> words, size_t& position) {
  const size_t start = position;
  double thousands = 0;
  double rest = 0;
  if (const std::optional<double> digits = Digits(FoldedAt(words, position))) {
    rest = *digits;
    ++position;
  } else if (FoldedAt(words, position) == "a" && Multiplier(FoldedAt(words, position + 1))) {
    ++position;
  }
  for (bool after_multiplier = false;; ++position) {
    const std::string_view word = FoldedAt(words, position);
    const std::optional<double> small = SmallNumber(word);
    if (const std::optional<double> multiplier = Multiplier(word)) {
      rest = (rest == 0 ? 1 : rest) * *multiplier;
      if (*multiplier >= 1e3) thousands += std::exchange(rest, 0);
      after_multiplier = true;
    } else if (small && (position == start || after_multiplier ||
                         (*small < 10 && SmallNumber(FoldedAt(words, position - 1)) >= 20))) {
      rest += *small;
      after_multiplier = false;
    } else if (!after_multiplier || word != "and" || !SmallNumber(FoldedAt(words, position + 1))) {
      break;
    }
  }
  if (position == start) return std::nullopt;
  return thousands + rest + (TakePhrase(words, position, "and a half") ? 0.5 : 0);
}

// "thousands of km", "a few days", and the "weeks" of "for weeks".
std::optional<Amount> TakeVagueAmount(std::span<const Word> words, size_t& position) {
  const std::string_view word = FoldedAt(words, position);
  size_t next = position;
  double number = 1;
  if (IsOneOf(word, "dozens hundreds thousands millions")) {
    number = *Multiplier(word.substr(0, word.size() - 1));
    next += FoldedAt(words, next + 1) == "of" ? 2 : 1;
  } else if (IsOneOf(word, "few several")) {
    ++next;
    if (const std::optional<double> multiplier = Multiplier(FoldedAt(words, next))) {
      number = *multiplier;
      ++next;
    }
  } else if (!IsOneOf(word, "hours weeks months years") ||
             !IsOneOf(FoldedAt(words, position - 1), "for took spent lasted many after")) {
    return std::nullopt;
  }
  const std::optional<Unit> unit = TakeUnit(words, next);
  if (!unit && number == 1) return std::nullopt;
  position = next;
  return Amount{number, unit.value_or(Unit()), Hedge::kSeveral};
}

// "a week", "a single day", "half a year", "a month and a half".
std::optional<Amount> TakeOneUnit(std::span<const Word> words, size_t& position) {
  size_t next = position;
  double number = TakePhrase(words, next, "half") ? 0.5 : 1;
  if (!IsOneOf(FoldedAt(words, next++), "a an")) return std::nullopt;
  if (TakePhrase(words, next, "couple of")) number = 2;
  const std::optional<Unit> unit = TakeUnit(words, next);
  if (!unit) return std::nullopt;
  if (TakePhrase(words, next, "and a half")) number += 0.5;
  position = next;
  return Amount{number, *unit};
}

std::optional<Amount> TakePlainAmount(std::span<const Word> words, size_t& position) {
  if (TakePhrase(words, position, "twice")) return Amount{2};
  size_t next = position;
  const std::optional<double> number = TakeNumber(words, next);
  if (!number) return std::nullopt;
  std::optional<Unit> unit = TakeUnit(words, next);
  if (size_t after = next;
      !unit && (TakePhrase(words, after, "in") || TakePhrase(words, after, "out of") ||
                TakePhrase(words, after, "times out of"))) {
    if (const double whole = TakeNumber(words, after).value_or(0); whole == 10 || whole == 100) {
      position = after;
      return Amount{*number * 100 / whole, {kShare, 1}};
    }
  }
  if (size_t high = next + 1; !unit && IsOneOf(FoldedAt(words, next), "to and or –")) {
    if (TakeNumber(words, high)) unit = TakeUnit(words, high);
  }
  // "One of the storks" and "One day, it left" count nothing.
  const bool is_one = FoldedAt(words, position) == "one" && *number == 1;
  if (is_one && (unit ? position == 0 && IsOneOf(FoldedAt(words, next), ", in it")
                      : !IsOneOf(FoldedAt(words, next), "stop stopover break time"))) {
    return std::nullopt;
  }
  position = next;
  return Amount{*number, unit.value_or(Unit())};
}

// The step to which a number may have been rounded: 1,000 for 4,000, 50 for 450, 0.1 for 2.3.
double RoundingStep(double number) {
  for (int power = 6; power > -4; --power) {
    for (const double factor : {1.0, 0.5}) {
      const double step = factor * std::pow(10, power);
      const double steps = std::round(number / step);
      if (steps >= 1 && std::abs(number / step - steps) < 1e-9) return step;
    }
  }
  return 0;
}

bool IsLowerBound(Hedge hedge) { return hedge == Hedge::kAtLeast || hedge == Hedge::kMoreThan; }
bool IsUpperBound(Hedge hedge) { return hedge == Hedge::kAtMost || hedge == Hedge::kLessThan; }

}  // namespace

std::optional<Amount> ReadAmount(std::span<const Word> words, size_t& position) {
  size_t next = position;
  Hedge hedge = TakeHedge(words, next, kHedges);
  // "Seldom straying more than 30 km".
  if (IsLowerBound(hedge) && (IsOneOf(FoldedAt(words, position - 1), "seldom rarely") ||
                              IsOneOf(FoldedAt(words, position - 2), "seldom rarely"))) {
    hedge = Hedge::kAtMost;
  }
  std::optional<Amount> amount = TakeVagueAmount(words, next);
  if (!amount) amount = TakeOneUnit(words, next);
  if (!amount) amount = TakePlainAmount(words, next);
  if (!amount) return std::nullopt;
  if (amount->hedge == Hedge::kNone) amount->hedge = hedge;
  if (amount->hedge == Hedge::kNone) amount->hedge = TakeHedge(words, next, kTrailingHedges);
  position = next;
  return amount;
}

Unit UnitNamed(std::string_view name) {
  size_t position = 0;
  return TakeUnit(SplitWords(name), position).value_or(Unit());
}

bool IsFair(const Amount& said, const Amount& actual) {
  if (said == actual) return true;
  if (said.unit.dimension != actual.unit.dimension || actual.hedge == Hedge::kSeveral) return false;
  // What is known only as a bound must be told as one.
  if (IsUpperBound(actual.hedge) && !IsUpperBound(said.hedge)) return false;
  if (IsLowerBound(actual.hedge) && !IsLowerBound(said.hedge) && said.hedge != Hedge::kSeveral) {
    return false;
  }
  const double truth = actual.number * actual.unit.size / said.unit.size;
  const double step = RoundingStep(said.number);
  const double excess = truth - said.number;
  const auto within = [&](double steps, double share) {
    return std::abs(excess) <= std::min(steps * step, share * std::max(truth, said.number)) + 1e-9;
  };
  const bool equal = within(0.5, 1e-6);
  switch (said.hedge) {
    case Hedge::kNone:
      return within(0.5, 0.03);
    case Hedge::kAbout:
      return within(0.5, 0.15) || (said.unit != actual.unit && within(5, 0.02));
    case Hedge::kNearly:
      return equal || (excess < 0 && within(1, 0.15));
    case Hedge::kAtLeast:
      return equal || (excess > 0 && within(1, 0.4));
    case Hedge::kMoreThan:
      return equal ? IsLowerBound(actual.hedge) : excess > 0 && within(1, 0.4);
    case Hedge::kAtMost:
      return equal || (excess < 0 && within(1, 0.3));
    case Hedge::kLessThan:
      return equal ? IsUpperBound(actual.hedge) : excess < 0 && within(1, 0.3);
    case Hedge::kSeveral:
      return truth >= 2 * said.number && truth <= 12 * said.number;
  }
  return false;
}

}  // namespace misa::story::checker

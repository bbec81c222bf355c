#include "services/story/checker/dates.h"

#include <array>
#include <string_view>

#include "absl/strings/numbers.h"

#include "services/story/checker/amounts.h"

namespace misa::story::checker {
namespace {

int TakeInteger(std::span<const Word> words, size_t& position, int low, int high) {
  int number = 0;
  if (!absl::SimpleAtoi(FoldedAt(words, position), &number) || number < low || number > high ||
      UnitNamed(FoldedAt(words, position + 1)).dimension != Dimension::kCount) {
    return 0;
  }
  ++position;
  return number;
}

int TakeYear(std::span<const Word> words, size_t& position) {
  return TakeInteger(words, position, 1900, 2100);
}

int TakeDay(std::span<const Word> words, size_t& position) {
  const int day = TakeInteger(words, position, 1, 31);
  if (day != 0 && IsOneOf(FoldedAt(words, position), "st nd rd th")) ++position;
  return day;
}

int TakeMonth(std::span<const Word> words, size_t& position) {
  constexpr auto kMonths = std::to_array<std::string_view>(
      {"january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul",
       "august aug", "september sep sept", "october oct", "november nov", "december dec"});
  for (int month = 0; month < std::ssize(kMonths); ++month) {
    const std::string_view word = FoldedAt(words, position);
    if (!IsOneOf(word, kMonths[month])) continue;
    if (!words[position].capital && IsOneOf(word, "may march mar")) return 0;
    if (word == "may" && IsOneOf(FoldedAt(words, position + 1), "be fly head reach move")) return 0;
    const bool shortened = !kMonths[month].starts_with(std::string(word) + " ") && word != "may";
    position += shortened && FoldedAt(words, position + 1) == "." ? 2 : 1;
    return month + 1;
  }
  return 0;
}

void TakeTrailingYear(std::span<const Word> words, size_t& position, Date& date) {
  size_t next = position + (IsOneOf(FoldedAt(words, position), ", of") ? 1 : 0);
  date.year = TakeYear(words, next);
  if (date.year != 0) position = next;
}

bool JoinsRange(std::string_view word) { return IsOneOf(word, "to and until till through –"); }

std::optional<Date> YearFirst(std::span<const Word> words, size_t& position) {
  Date date{.year = TakeYear(words, position)};
  if (date.year == 0) return std::nullopt;
  const auto hyphenated = [&] {
    return position < words.size() && *(words[position].text.data() - 1) == '-';
  };
  if (hyphenated()) date.month = TakeInteger(words, position, 1, 12);
  if (date.month != 0 && hyphenated()) date.first_day = date.last_day = TakeDay(words, position);
  return date;
}

std::optional<Date> DayFirst(std::span<const Word> words, size_t& position) {
  const int day = TakeDay(words, position);
  if (day == 0) return std::nullopt;
  size_t other = position + (JoinsRange(FoldedAt(words, position)) ? 1 : 0);
  if (FoldedAt(words, other) == "the") ++other;
  const bool opens_range = TakeDay(words, other) != 0;
  size_t next = opens_range ? other : position;
  if (FoldedAt(words, next) == "of") ++next;
  Date date{.month = TakeMonth(words, next), .first_day = day, .last_day = day};
  if (date.month == 0) {
    // "September 3 to 15" and "on the 15th" leave the month to be understood.
    size_t before = position - 4;
    if (JoinsRange(FoldedAt(words, position - 2))) date.month = TakeMonth(words, before);
    if (date.month == 0 && !IsOneOf(FoldedAt(words, position - 1), "st nd rd th")) {
      return std::nullopt;
    }
    next = position;
  }
  TakeTrailingYear(words, next, date);
  if (!opens_range) position = next;
  return date;
}

std::optional<Date> MonthFirst(std::span<const Word> words, size_t& position) {
  Date date;
  const std::string_view part = FoldedAt(words, position);
  if (IsOneOf(part, "early start beginning")) date = {.first_day = 1, .last_day = 12};
  if (IsOneOf(part, "mid middle")) date = {.first_day = 10, .last_day = 21};
  if (IsOneOf(part, "late end")) date = {.first_day = 19, .last_day = 31};
  if (date.first_day != 0) position += IsOneOf(FoldedAt(words, position + 1), "of in") ? 2 : 1;
  date.month = TakeMonth(words, position);
  if (date.month == 0) return std::nullopt;
  if (date.first_day == 0) date.first_day = date.last_day = TakeDay(words, position);
  TakeTrailingYear(words, position, date);
  return date;
}

}  // namespace

std::optional<Date> ReadDate(std::span<const Word> words, size_t& position) {
  for (const auto read : {YearFirst, DayFirst, MonthFirst}) {
    size_t next = position;
    if (const std::optional<Date> date = read(words, next)) {
      position = next;
      return date;
    }
  }
  return std::nullopt;
}

bool IsFair(const Date& said, const Date& actual) {
  return (said.year == 0 || said.year == actual.year) &&
         (said.month == 0 || said.month == actual.month) &&
         (said.first_day == 0 ||
          (said.first_day <= actual.first_day && actual.last_day <= said.last_day));
}

}  // namespace misa::story::checker

#include "services/story/events/periods.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

#include "common/base/times.h"

namespace misa::story {
namespace {

constexpr int kMonthCount = 12;
constexpr int kFirstYear = 1800;
constexpr int kLastYear = 2099;

std::string_view WithoutWeekday(std::string_view text) {
  static constexpr LazyRE2 kWeekday = {
      "(?i)(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?[.,]? +"};
  RE2::Consume(&text, *kWeekday);
  return text;
}

// A date with the year last, whose other two numbers may be in either order.
struct NumberedDay {
  DayOrder OwnOrder() const {
    if (second > kMonthCount) return DayOrder::kMonthFirst;
    return first > kMonthCount ? DayOrder::kDayFirst : DayOrder::kUnknown;
  }

  int first = 0;
  char separator = 0;
  int second = 0;
  int year = 0;
};

std::optional<NumberedDay> ReadNumberedDay(std::string_view text) {
  static constexpr LazyRE2 kDay = {R"((\d\d?)([-/.])(\d\d?)[-/.](\d{4}))"};
  NumberedDay day;
  const bool read = RE2::FullMatch(text, *kDay, &day.first, &day.separator, &day.second, &day.year);
  return read ? std::optional(day) : std::nullopt;
}

// Empty if the order cannot be told.
std::string WithYearFirst(const NumberedDay& day, DayOrder order) {
  if (day.separator == '.' || day.first == day.second) order = DayOrder::kDayFirst;
  if (day.OwnOrder() != DayOrder::kUnknown) order = day.OwnOrder();
  if (order == DayOrder::kUnknown) return "";
  return order == DayOrder::kDayFirst ? absl::StrCat(day.year, "-", day.second, "-", day.first)
                                      : absl::StrCat(day.year, "-", day.first, "-", day.second);
}

// From the start of one year, month or day to the moment before the next.
template <typename Civil>
std::optional<Period> ParseWhole(std::string_view text,
                                 std::initializer_list<std::string_view> patterns) {
  const absl::TimeZone utc = absl::UTCTimeZone();
  absl::Time start;
  const auto matches = [&](std::string_view pattern) {
    if (!absl::ParseTime(pattern, text, &start, nullptr)) return false;
    // Abseil takes any number of digits for a year, and so would read "1/02/12" as the year 1.
    const absl::civil_year_t year = absl::ToCivilYear(start, utc).year();
    return year >= kFirstYear && year <= kLastYear;
  };
  if (std::ranges::none_of(patterns, matches)) return std::nullopt;
  const Civil civil(absl::ToCivilDay(start, utc));
  return Period{start, absl::FromCivil(civil + 1, utc) - absl::Milliseconds(1)};
}

std::optional<Period> ParseDay(std::string text, DayOrder order) {
  static constexpr LazyRE2 kOrdinal = {R"((\d)(?:st|nd|rd|th)\b)"};
  RE2::Replace(&text, *kOrdinal, R"(\1)");
  if (const std::optional<NumberedDay> day = ReadNumberedDay(text)) {
    text = WithYearFirst(*day, order);
  }
  return ParseWhole<absl::CivilDay>(
      text, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"});
}

}  // namespace

DayOrder FindDayOrder(absl::Span<const std::string_view> texts) {
  DayOrder order = DayOrder::kUnknown;
  for (const std::string_view text : texts) {
    const std::optional<NumberedDay> day = ReadNumberedDay(WithoutWeekday(LeadingDate(text)));
    if (!day || day->OwnOrder() == DayOrder::kUnknown) continue;
    if (order != DayOrder::kUnknown && order != day->OwnOrder()) return DayOrder::kUnknown;
    order = day->OwnOrder();
  }
  return order;
}

std::optional<Period> ParsePeriod(std::string_view text, DayOrder order) {
  static constexpr LazyRE2 kWithClock = {R"((.+?),?[ T](\d\d?:\d\d.*))"};
  static constexpr LazyRE2 kMidnight = {"00?:00(?::00)?"};
  static constexpr LazyRE2 kSept = {R"((?i)\bsept\b)"};
  std::string plain(WithoutWeekday(text));
  RE2::Replace(&plain, *kSept, "Sep");
  if (const auto year = ParseWhole<absl::CivilYear>(plain, {"%Y"})) return year;
  if (const auto month = ParseWhole<absl::CivilMonth>(plain, {"%Y-%m", "%B %Y"})) return month;
  std::string_view date = plain;
  std::string_view clock;
  RE2::FullMatch(date, *kWithClock, &date, &clock);
  const std::optional<Period> day = ParseDay(std::string(date), order);
  // Spreadsheets and R write a date as its midnight.
  if (!day || clock.empty() || RE2::FullMatch(clock, *kMidnight)) return day;
  const absl::StatusOr<absl::Time> moment =
      ParseTime(absl::StrCat(absl::FormatTime("%Y-%m-%d ", day->start, absl::UTCTimeZone()),
                             absl::StripSuffix(clock, " UTC")),
                Edge::kStart, "");
  return moment.ok() ? std::optional(Period{*moment, *moment}) : std::nullopt;
}

std::string_view LeadingDate(std::string_view text) {
  static const RE2& date = *new RE2(absl::StrReplaceAll(
      R"((?:YEAR[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]YEAR|(?:DAY )?MONTH YEAR|MONTH DAY,? YEAR)\b)",
      {{"YEAR", R"((?:1[89]|20)\d\d)"},
       {"DAY", R"(\d\d?(?:st|nd|rd|th)?)"},
       {"MONTH",
        "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
        "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"}}));
  std::string_view rest = WithoutWeekday(text);
  return RE2::Consume(&rest, date) ? text.substr(0, text.size() - rest.size()) : "";
}

std::string ExplainUnreadDate(std::string_view text) {
  const bool is_ambiguous = ParsePeriod(text, DayOrder::kDayFirst).has_value();
  return absl::StrCat("Cannot read the date \"", text, "\"",
                      is_ambiguous ? ": its day or its month could be first" : "",
                      ". Write it like 2024-09-01, with the year first.");
}

}  // namespace misa::story

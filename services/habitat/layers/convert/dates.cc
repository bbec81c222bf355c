#include "services/habitat/layers/convert/dates.h"

#include <array>
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace misa::habitat {
namespace {

using absl::CivilDay;
using absl::CivilMonth;
using absl::CivilSecond;

constexpr int64_t kDaySeconds = 86'400;
constexpr double kMaxAxisSeconds = 4e12;  // Over 100,000 years.

// A date as its own calendar writes it, which may be 30 February.
struct Date {
  int64_t year = 0;
  int month = 1;
  int day = 1;
};

enum class Calendar { kMixed, kGregorian, kJulian, kNoLeap, kAllLeap, kThirtyDayMonths };

std::optional<Calendar> ParseCalendar(std::string_view text) {
  const std::string name = absl::AsciiStrToLower(text);
  if (name.empty() || name == "standard" || name == "gregorian") return Calendar::kMixed;
  if (name == "proleptic_gregorian") return Calendar::kGregorian;
  if (name == "julian") return Calendar::kJulian;
  if (name == "noleap" || name == "365_day") return Calendar::kNoLeap;
  if (name == "all_leap" || name == "366_day") return Calendar::kAllLeap;
  if (name == "360_day" || name == "360") return Calendar::kThirtyDayMonths;
  return std::nullopt;
}

int64_t FloorDivide(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

int DaysIn(CivilMonth month) { return CivilDay(month + 1) - CivilDay(month); }

// Rises by one each day. The Julian and Gregorian calendars give a day the same number.
int64_t DayNumber(Date date, Calendar calendar) {
  const auto day_in_year_like = [&](int year) {
    return CivilDay(year, date.month, date.day) - CivilDay(year, 1, 1);
  };
  const CivilDay gregorian(date.year, date.month, date.day);
  switch (calendar) {
    case Calendar::kNoLeap:
      return date.year * 365 + day_in_year_like(2001);
    case Calendar::kAllLeap:
      return date.year * 366 + day_in_year_like(2000);
    case Calendar::kThirtyDayMonths:
      return date.year * 360 + (date.month - 1) * 30 + date.day - 1;
    case Calendar::kMixed:
    case Calendar::kGregorian:
      if (calendar == Calendar::kGregorian || gregorian >= CivilDay(1582, 10, 15)) {
        return gregorian - CivilDay(0, 1, 1);
      }
      break;
    case Calendar::kJulian:
      break;
  }
  // In year 0 the Julian calendar is two days ahead.
  return date.year * 365 + FloorDivide(date.year + 3, 4) - 2 +
         day_in_year_like(date.year % 4 == 0 ? 2000 : 2001);
}

// The same share of the way through the same month, so that an invented day has a real time.
CivilSecond ToCivil(int64_t seconds, Calendar calendar) {
  const auto start_of = [&](CivilMonth month) {
    return DayNumber({month.year(), month.month()}, calendar) * kDaySeconds;
  };
  CivilMonth month =
      CivilMonth(0, 1) + FloorDivide(seconds - start_of(CivilMonth(0, 1)), 2'629'746);
  while (start_of(month) > seconds) --month;
  while (start_of(month + 1) <= seconds) ++month;
  const int64_t elapsed = seconds - start_of(month);
  const int64_t length = start_of(month + 1) - start_of(month);
  const int64_t real_length = DaysIn(month) * kDaySeconds;
  return CivilSecond(month) + (length > real_length ? elapsed * real_length / length : elapsed);
}

std::optional<int64_t> SecondsIn(std::string_view unit) {
  if (unit == "day" || unit == "d") return kDaySeconds;
  if (unit == "hour" || unit == "hr" || unit == "h") return 3600;
  if (unit == "minute" || unit == "min") return 60;
  if (unit == "second" || unit == "sec" || unit.empty()) return 1;
  return std::nullopt;
}

std::optional<Stamp> DayStamp(int year, int month, int day) {
  if (CivilDay(year, month, day).month() != month) return std::nullopt;
  return Stamp{CivilSecond(year, month, day), Stamp::Kind::kStart};
}

}  // namespace

std::optional<Stamp> ParseStamp(std::string_view text) {
  if (absl::CivilYear year; text.size() == 4 && absl::ParseCivilTime(text, &year)) {
    return Stamp{year, Stamp::Kind::kYear};
  }
  if (!RE2::PartialMatch(text, R"(^\d{4}-)")) return std::nullopt;
  if (CivilMonth month; absl::ParseCivilTime(text, &month))
    return Stamp{month, Stamp::Kind::kMonth};
  if (CivilSecond time; absl::ParseLenientCivilTime(absl::StripSuffix(text, "Z"), &time)) {
    return Stamp{time, Stamp::Kind::kStart};
  }
  return std::nullopt;
}

std::optional<Stamp> FindStamp(std::string_view name) {
  static const LazyRE2 day_pattern = {
      R"((?:^|\D)((?:19|2[01])\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:\D|$|\d{6}))"};
  static const LazyRE2 year_day_pattern = {R"((?:^|\D)((?:19|2[01])\d\d)([0-3]\d\d)(?:\D|$))"};
  static const LazyRE2 month_pattern = {
      R"((?:^|\D)((?:19|2[01])\d\d)[-_.]?(0[1-9]|1[0-2])(?:\D|$))"};
  static const LazyRE2 year_pattern = {R"((?:^|\D)((?:19|2[01])\d\d)(?:\D|$))"};
  int year = 0;
  int month = 0;
  int day = 0;
  if (RE2::PartialMatch(name, *day_pattern, &year, &month, &day) && DayStamp(year, month, day)) {
    return DayStamp(year, month, day);
  }
  if (RE2::PartialMatch(name, *year_day_pattern, &year, &day) && day >= 1 && day <= 366) {
    return Stamp{CivilDay(year, 1, day), Stamp::Kind::kStart};
  }
  if (RE2::PartialMatch(name, *month_pattern, &year, &month)) {
    return Stamp{CivilMonth(year, month), Stamp::Kind::kMonth};
  }
  if (RE2::PartialMatch(name, *year_pattern, &year)) {
    return Stamp{absl::CivilYear(year), Stamp::Kind::kYear};
  }
  return std::nullopt;
}

std::optional<int> ParseMonthName(std::string_view text) {
  constexpr auto kMonths = std::to_array<std::string_view>(
      {"january", "february", "march", "april", "may", "june", "july", "august", "september",
       "october", "november", "december"});
  const std::string name = absl::AsciiStrToLower(text);
  for (int i = 0; i < std::ssize(kMonths); ++i) {
    if (name.size() >= 3 && kMonths[i].starts_with(name)) return i + 1;
  }
  return std::nullopt;
}

std::optional<CivilSecond> DecodeCfTime(double value, std::string_view units,
                                        std::string_view calendar_name) {
  static const LazyRE2 pattern = {R"(\s*([a-z]*?)s? +since +(-?\d{1,4})-(0?[1-9]|1[0-2])-(\d\d?))"
                                  R"((?:[ t]+(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.\d*)?)?)?)?)"
                                  R"( *(?:z|utc|gmt|([-+]?)(\d\d?):?(\d\d)?)?\s*)"};
  std::string unit;
  std::string zone_sign;
  Date origin;
  std::array<std::optional<int>, 5> clock;
  auto& [hour, minute, second, zone_hours, zone_minutes] = clock;
  const std::optional<Calendar> calendar = ParseCalendar(calendar_name);
  if (!calendar || !RE2::FullMatch(absl::AsciiStrToLower(units), *pattern, &unit, &origin.year,
                                   &origin.month, &origin.day, &hour, &minute, &second, &zone_sign,
                                   &zone_hours, &zone_minutes)) {
    return std::nullopt;
  }
  if (unit == "month" || unit == "year") {
    const double months = std::floor(value * (unit == "year" ? 12 : 1) + 1e-3);
    if (!(std::abs(months) < 1e6)) return std::nullopt;
    return CivilMonth(origin.year, origin.month) + static_cast<int64_t>(months);
  }
  const std::optional<int64_t> unit_seconds = SecondsIn(unit);
  if (!unit_seconds || !(std::abs(value * *unit_seconds) < kMaxAxisSeconds)) return std::nullopt;
  const int zone =
      (zone_sign == "-" ? -60 : 60) * (zone_hours.value_or(0) * 60 + zone_minutes.value_or(0));
  return ToCivil(DayNumber(origin, *calendar) * kDaySeconds + hour.value_or(0) * 3600 +
                     minute.value_or(0) * 60 + second.value_or(0) - zone +
                     std::llround(value * *unit_seconds),
                 *calendar);
}

}  // namespace misa::habitat

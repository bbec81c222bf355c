#include "services/ingestion/reading/values.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "common/base/times.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

// A number is a serial day if it falls from 1954 to 2119. Day 25569 is 1970-01-01.
constexpr double kFirstSerialDay = 20'000;
constexpr double kLastSerialDay = 80'000;
constexpr double kSerialDayOf1970 = 25'569;

// The years 1 to 9999, which the API can express.
constexpr int64_t kFirstTimeMs = -62'135'596'800'000;
constexpr int64_t kLastTimeMs = 253'402'300'799'999;

bool IsAnyOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return absl::EqualsIgnoreCase(text, word); });
}

// Takes parts from the front of a time. After a part that is not there, ok() is false.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool Skip(std::string_view any_of) {
    if (rest_.empty() || std::ranges::find(any_of, rest_.front()) == any_of.end()) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void Expect(std::string_view any_of) { ok_ &= Skip(any_of); }

  int Number(int min_digits, int max_digits, int max_value) {
    int value = 0;
    int digits = 0;
    for (; digits < max_digits && at_digit(); ++digits) value = value * 10 + TakeDigit();
    ok_ &= digits >= min_digits && value <= max_value;
    return value;
  }

  // The digits after a decimal point, cut to thousandths.
  int Thousandths() {
    int value = 0;
    for (int weight = 100; at_digit(); weight /= 10) value += weight * TakeDigit();
    return value;
  }

  bool at_digit() const { return !rest_.empty() && absl::ascii_isdigit(rest_.front()); }
  std::string_view rest() const { return rest_; }
  bool ok() const { return ok_; }

 private:
  int TakeDigit() {
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool ok_ = true;
};

struct WrittenTime {
  int64_t clock_ms = 0;  // As if it were in UTC.
  std::optional<int64_t> offset_ms;
};

std::optional<int64_t> ParseOffsetMs(std::string_view text) {
  if (IsAnyOf(text, {"Z", "UTC", "GMT"})) return 0;
  Scanner scanner(text);
  scanner.Expect("+-");
  int minutes = 60 * scanner.Number(2, 2, 14);
  if (scanner.Skip(":") || scanner.at_digit()) minutes += scanner.Number(2, 2, 59);
  if (!scanner.ok() || !scanner.rest().empty()) return std::nullopt;
  return (text.front() == '-' ? -minutes : minutes) * 60'000;
}

// absl::ParseTime() reads one layout a call, and would take longer than all the rest of a row.
std::optional<WrittenTime> ParseYearFirst(std::string_view text) {
  Scanner scanner(text);
  const std::chrono::year year(scanner.Number(4, 4, 9999));
  scanner.Expect("-/.");
  const std::chrono::month month(scanner.Number(1, 2, 12));
  scanner.Expect("-/.");
  const std::chrono::year_month_day date(year, month, std::chrono::day(scanner.Number(1, 2, 31)));
  int64_t ms = 0;
  if (scanner.Skip(" T")) {  // R leaves out a time of midnight.
    ms += scanner.Number(1, 2, 23) * 3'600'000;
    scanner.Expect(":");
    ms += scanner.Number(2, 2, 59) * 60'000;
    if (scanner.Skip(":")) {
      ms += scanner.Number(2, 2, 60) * 1000;
      if (scanner.Skip(".,")) ms += scanner.Thousandths();
    }
    scanner.Skip(" ");
  }
  if (!scanner.ok() || !date.ok()) return std::nullopt;
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  WrittenTime time{.clock_ms = days * 86'400'000 + ms};
  if (scanner.rest().empty()) return time;
  time.offset_ms = ParseOffsetMs(scanner.rest());
  if (!time.offset_ms) return std::nullopt;
  return time;
}

absl::Status UnreadableTime(std::string_view text) {
  constexpr std::string_view kNextStep = " Write times as 2024-05-31 13:29:00.";
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const char next = digits < text.size() ? text[digits] : '\0';
  std::string_view cause = "is not a time that MISA can read.";
  if (text.empty()) {
    return absl::InvalidArgumentError("is blank, and every row needs a time. Remove the row.");
  }
  if (digits > 0 && digits <= 2 && next == ':' && text.size() <= 8) {
    cause = "has no date, as when a spreadsheet has cut it. Import the original file.";
    return absl::InvalidArgumentError(cause);
  }
  if (digits > 0 && digits <= 2 && absl::StrContains("/.-", next)) {
    cause = "does not start with the year, and MISA does not guess the order of day and month.";
  } else if (ParseNumber(text)) {
    cause = "is a bare number, such as a Unix time, which MISA cannot read yet.";
  }
  return absl::InvalidArgumentError(absl::StrCat(cause, kNextStep));
}

}  // namespace

bool IsMissing(std::string_view text) {
  return text.empty() || IsAnyOf(text, {"NA", "NaN", "N/A", "#N/A", "NULL", "None"});
}

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

std::optional<bool> ParseTruth(std::string_view text) {
  if (IsAnyOf(text, {"true", "t", "yes", "1", "1.0"})) return true;
  if (IsAnyOf(text, {"false", "f", "no", "0", "0.0"})) return false;
  return std::nullopt;
}

absl::StatusOr<TimeParser> TimeParser::Create(std::string_view zone_name) {
  if (zone_name.empty()) return TimeParser(std::nullopt);
  if (const std::optional<absl::TimeZone> zone = FindTimeZone(zone_name)) return TimeParser(zone);
  return InvalidArgument("INVALID_TIME_ZONE",
                         absl::StrCat("There is no time zone ", Quoted(zone_name),
                                      ". Give an IANA name, such as Africa/Nairobi."));
}

absl::StatusOr<int64_t> TimeParser::Parse(std::string_view text) {
  if (const std::optional<WrittenTime> time = ParseYearFirst(text)) {
    ABSL_ASSIGN_OR_RETURN(const int64_t time_ms, time->offset_ms ? time->clock_ms - *time->offset_ms
                                                                 : FromLocal(time->clock_ms));
    if (time_ms >= kFirstTimeMs && time_ms <= kLastTimeMs) return time_ms;
  }
  const std::optional<double> day = ParseNumber(text);
  if (!day || *day < kFirstSerialDay || *day > kLastSerialDay) return UnreadableTime(text);
  met_serial_days_ = true;
  return FromLocal(std::llround((*day - kSerialDayOf1970) * 86'400) * 1000);
}

absl::StatusOr<int64_t> TimeParser::FromLocal(int64_t clock_ms) {
  if (!zone_) {
    assumed_utc_ = true;
    return clock_ms;
  }
  const absl::TimeZone::CivilInfo clock = absl::UTCTimeZone().At(absl::FromUnixMillis(clock_ms));
  const absl::TimeZone::TimeInfo moment = zone_->At(clock.cs);
  if (moment.kind == absl::TimeZone::TimeInfo::UNIQUE) {
    return absl::ToUnixMillis(moment.pre + clock.subsecond);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      moment.kind == absl::TimeZone::TimeInfo::SKIPPED ? "does not occur" : "occurs twice", " in ",
      zone_->name(),
      ", as the clocks changed. Add its offset, such as +01:00, or give a zone with ",
      "no summer time, such as Etc/GMT-1."));
}

}  // namespace misa::ingestion

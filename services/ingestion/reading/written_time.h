// Takes apart a date, a time of day or both, however they are written. It decides nothing that the
// text leaves open.

#ifndef MISA_SERVICES_INGESTION_READING_WRITTEN_TIME_H_
#define MISA_SERVICES_INGESTION_READING_WRITTEN_TIME_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace misa::ingestion {

inline constexpr int64_t kMsPerDay = 86'400'000;

enum class DateOrder { kDayFirst, kMonthFirst, kYearFirst };
inline constexpr std::array kDateOrders = {DateOrder::kDayFirst, DateOrder::kMonthFirst,
                                           DateOrder::kYearFirst};

// "day, month, year", for a message.
std::string_view NameOf(DateOrder order);

struct WrittenTime {
  enum class Form { kText, kSerialDay, kUnixTime };

  bool has_date() const { return days[0] || days[1] || days[2]; }
  std::optional<int> DayIn(DateOrder order) const { return days[static_cast<int>(order)]; }

  Form form = Form::kText;
  // Since 1970, for each DateOrder in which there is such a date.
  std::array<std::optional<int>, kDateOrders.size()> days;
  bool needs_order = false;  // Otherwise the first of `days` is the usual reading.
  std::optional<int64_t> clock_ms;
  std::optional<int64_t> offset_ms;  // Ahead of UTC.
  bool has_vague_zone = false;       // It ends in letters such as IST, which several zones use.
};

// Reads "2024-05-31T13:29:31.998+02", "5/31/24 1:29 PM", "13:29:31 31-May-2024", "20240531132931"
// and their like, a spreadsheet's serial days, and Unix times in seconds or a thousandth of them
// down to nanoseconds. Years of two digits are from 1960 to 2059.
std::optional<WrittenTime> ParseWrittenTime(std::string_view text);

// What a whole number means in a column of times of day.
enum class ClockDigits {
  kAsWritten,  // HHMM if it has three or four digits, and HHMMSS if it has six.
  kHhmm,       // These two have lost their leading zeros.
  kHhmmss,
  kUnclear,  // Nothing, unless it has six digits or a leading zero.
};

// The digits of a whole number that could be a time of day, such as 530 or 530.0. Otherwise empty.
std::string_view DigitsOfClock(std::string_view text);

// The same as ParseWrittenTime() for a column that holds times of day, where a number may also be a
// fraction of a day, HHMM or HHMMSS.
std::optional<WrittenTime> ParseWrittenClock(std::string_view text, ClockDigits meaning);

// Reads "Z", "+02:00", "-0330", "UTC+2" or letters that only one zone uses, such as "CEST".
std::optional<int64_t> ParseOffsetMs(std::string_view text);

// Whether this is what a spreadsheet leaves of a time that it showed badly: "41:07.0", "#####" or
// "1.58E+09".
bool IsDestroyedTime(std::string_view text);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_WRITTEN_TIME_H_

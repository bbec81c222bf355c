// Reads the dates that rasters carry.

#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_DATES_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_DATES_H_

#include <optional>
#include <string_view>

#include "absl/time/civil_time.h"

namespace misa::habitat {

struct Stamp {
  enum class Kind {
    kYear,    // The whole year that `time` is in.
    kMonth,   // The whole month.
    kStart,   // A period of unknown length begins.
    kMoment,  // It may begin a period or lie in its middle.
  };

  absl::CivilSecond time;
  Kind kind = Kind::kMoment;
  std::optional<absl::CivilSecond> end;  // If the file says when the period ends.
};

// Reads "2022", "2022-08", "2022-08-15" or "2022-08-15T06:00".
std::optional<Stamp> ParseStamp(std::string_view text);

// Finds a date in a file's or a band's name: 2022-08-15, 20220815, A2022227, 2022_08 or 2022.
std::optional<Stamp> FindStamp(std::string_view name);

// Reads "Aug" or "august" as 8.
std::optional<int> ParseMonthName(std::string_view text);

// A time on an axis of the CF conventions, with `units` such as "days since 1800-01-01". The
// default calendar is Julian before 1582, which matters to the many files that count from, or to,
// year 1.
std::optional<absl::CivilSecond> DecodeCfTime(double value, std::string_view units,
                                              std::string_view calendar);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_DATES_H_

// The names that columns go by, and the layouts that they make up. To read another maker's files,
// add to the tables in column_names.cc.

#ifndef MISA_SERVICES_INGESTION_READING_COLUMN_NAMES_H_
#define MISA_SERVICES_INGESTION_READING_COLUMN_NAMES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/types/span.h"

namespace misa::ingestion {

enum class Field {
  kTime,  // A date with its time of day, as a rule.
  kDate,
  kClock,
  kYear,
  kMonth,
  kDay,
  kDayOfYear,
  kHour,
  kMinute,
  kSecond,
  kSpareTime,  // Not that of a fix, but good enough for a row with no place.
  kTimeZone,
  kHalfOfDay,
  kLatitude,
  kLongitude,
  kNorthSouth,
  kEastWest,
  kX,
  kY,
  kUtmZone,
  kPoint,
  kCrs,
  kDatum,  // A column that is also among those of kDate, since it may be either.
  kAnimal,
  kLooseAnimal,  // Such as `id`, which may as well number the rows.
  kTag,
  kTaxon,
  kStudy,
  kRowKind,
  kVisible,
  kOutlier,  // Movebank's flags, which are true or false.
  kSuspect,  // Other people's, whose columns may hold anything.
  kValid,
  kEventId,
  kSensor,
  kSemiMajorM,
  kSemiMinorM,
  kErrorM,
  kArgosClass,
  kDop,
  kMortality,
  kActivity,
  kTemperature,
  kVoltage,
  kDeployment,
  kDeployOn,
  kDeployOff,
};
inline constexpr int kFieldCount = static_cast<int>(Field::kDeployOff) + 1;

// What reports and `--column` call a field, such as "latitude".
std::string_view LabelOf(Field field);

// A name without its case, spaces and punctuation.
std::string MatchingKey(std::string_view name);

struct NameMatch {
  Field field = Field::kTime;
  int rank = 0;  // The lowest is preferred.
};

// Also knows a name that has a unit in brackets, or a word for its time zone or its datum.
std::optional<NameMatch> MatchName(std::string_view name);

// What the name of a column of times says of their zone, as in "UTC_Date" and "Time (GMT+2)".
struct NamedZone {
  bool is_stated() const { return offset_ms || is_local; }
  bool operator==(const NamedZone&) const = default;

  std::optional<int64_t> offset_ms;
  bool is_local = false;  // It is some zone other than UTC.
};

NamedZone ZoneOfName(std::string_view name);

// Whether a name says that its degrees count to the south or the west, as in "Longitude (°W)".
bool CountsBackwards(std::string_view name);

struct Layout {
  std::string_view name;
  std::string_view signature;  // A header has the layout if it has all of these columns.
  bool is_utc = true;
  std::string_view argos_class;  // A column that means this here, and other things elsewhere.
};

inline constexpr std::string_view kMovebank = "Movebank";

// For the matching keys of a header. Null if it has no known layout.
const Layout* FindLayout(absl::Span<const std::string> keys);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_COLUMN_NAMES_H_

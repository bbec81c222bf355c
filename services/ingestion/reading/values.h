// Reads the text of cells, without spaces around it, as values.

#ifndef MISA_SERVICES_INGESTION_READING_VALUES_H_
#define MISA_SERVICES_INGESTION_READING_VALUES_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"

namespace misa::ingestion {

// Blank, or a word for a missing value such as NaN.
bool IsMissing(std::string_view text);

// A finite decimal number.
std::optional<double> ParseNumber(std::string_view text);

std::optional<bool> ParseTruth(std::string_view text);

// Reads times that put the year first, and spreadsheets' serial days. It never guesses the order of
// day and month, or which of two moments a local time means.
class TimeParser {
 public:
  // `zone_name` is the IANA zone of times that state none; empty is UTC.
  static absl::StatusOr<TimeParser> Create(std::string_view zone_name);

  // Milliseconds since 1970. An error's message is a CellFault's cause.
  absl::StatusOr<int64_t> Parse(std::string_view text);

  bool met_serial_days() const { return met_serial_days_; }
  // Whether a time stated no zone and none was given.
  bool assumed_utc() const { return assumed_utc_; }

 private:
  explicit TimeParser(std::optional<absl::TimeZone> zone) : zone_(zone) {}

  absl::StatusOr<int64_t> FromLocal(int64_t clock_ms);

  std::optional<absl::TimeZone> zone_;
  bool met_serial_days_ = false;
  bool assumed_utc_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_VALUES_H_

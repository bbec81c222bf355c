// Reads the values that users type.

#ifndef MISA_CLI_ARGUMENTS_H_
#define MISA_CLI_ARGUMENTS_H_

#include <string>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "misa/v1/types.pb.h"

namespace misa::cli {

// Which moment of a day a bare date means.
enum class Edge { kStart, kEnd };

// Reads "2024-09-01", "2024-09-01 12:00" or RFC 3339. A time with no zone is UTC.
absl::StatusOr<absl::Time> ParseTime(std::string_view text, Edge edge, std::string_view flag);

// Reads "LATITUDE,LONGITUDE,RADIUS_KM", or else the path of a GeoJSON file with one polygon.
absl::StatusOr<v1::Area> ParseArea(const std::string& text);

// The study that a file belongs to by its name. "storks.csv.gz", "storks.reference.csv" and
// "storks-reference-data.csv" all give "storks".
std::string StudyNameOf(const std::string& path);

}  // namespace misa::cli

#endif  // MISA_CLI_ARGUMENTS_H_

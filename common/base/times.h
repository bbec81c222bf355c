// Reads times and time zones as users write them.

#ifndef MISA_COMMON_BASE_TIMES_H_
#define MISA_COMMON_BASE_TIMES_H_

#include <optional>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"

namespace misa {

// Which moment of a day a bare date means.
enum class Edge { kStart, kEnd };

// Reads "2024-09-01", "2024-09-01 12:00" or RFC 3339. A time with no zone is UTC. `name` is what
// the error calls the text, such as "--from".
absl::StatusOr<absl::Time> ParseTime(std::string_view text, Edge edge, std::string_view name);

// The zone with an IANA name, such as "Africa/Nairobi".
std::optional<absl::TimeZone> FindTimeZone(std::string_view name);

}  // namespace misa

#endif  // MISA_COMMON_BASE_TIMES_H_

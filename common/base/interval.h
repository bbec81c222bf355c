// The time between two runs of scheduled work, in minutes.

#ifndef MISA_COMMON_BASE_INTERVAL_H_
#define MISA_COMMON_BASE_INTERVAL_H_

#include <string>
#include <string_view>

#include "common/base/status.h"

namespace misa {

// Fails with INVALID_INTERVAL unless it is from 15 minutes to 365 days.
absl::Status CheckInterval(int minutes);

// Reads "30m", "6h" or "7d", and checks it.
absl::StatusOr<int> ParseInterval(std::string_view text);

// In the largest of those units that fits exactly.
std::string FormatInterval(int minutes);

}  // namespace misa

#endif  // MISA_COMMON_BASE_INTERVAL_H_

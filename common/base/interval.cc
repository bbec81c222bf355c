#include "common/base/interval.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace misa {
namespace {

struct IntervalUnit {
  std::string_view suffix;
  int minutes;
};

constexpr auto kIntervalUnits = std::to_array<IntervalUnit>({{"d", 24 * 60}, {"h", 60}, {"m", 1}});
constexpr int kLeastIntervalMinutes = 15;
constexpr int kMostIntervalMinutes = 365 * 24 * 60;

}  // namespace

absl::Status CheckInterval(int minutes) {
  if (minutes >= kLeastIntervalMinutes && minutes <= kMostIntervalMinutes) return absl::OkStatus();
  return InvalidArgument("INVALID_INTERVAL", "The interval must be from 15 minutes to 365 days.");
}

absl::StatusOr<int> ParseInterval(std::string_view text) {
  for (const IntervalUnit& unit : kIntervalUnits) {
    int count = 0;
    std::string_view digits = text;
    if (!absl::ConsumeSuffix(&digits, unit.suffix) || !absl::SimpleAtoi(digits, &count)) continue;
    const auto minutes = static_cast<int>(
        std::clamp<int64_t>(int64_t{count} * unit.minutes, 0, kMostIntervalMinutes + 1));
    ABSL_RETURN_IF_ERROR(CheckInterval(minutes));
    return minutes;
  }
  return InvalidArgument("INVALID_INTERVAL",
                         "Give the interval in minutes, hours or days, such as 30m, 6h or 7d.");
}

std::string FormatInterval(int minutes) {
  const IntervalUnit& unit = *std::ranges::find_if(
      kIntervalUnits, [&](const IntervalUnit& one) { return minutes % one.minutes == 0; });
  return absl::StrCat(minutes / unit.minutes, unit.suffix);
}

}  // namespace misa

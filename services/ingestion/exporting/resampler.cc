#include "services/ingestion/exporting/resampler.h"

#include <cstdlib>
#include <utility>

namespace misa::ingestion {

absl::StatusOr<SamplingRate> SamplingRate::Create(int interval_seconds,
                                                  std::optional<int> tolerance_seconds) {
  SamplingRate rate{.interval_ms = int64_t{1000} * interval_seconds};
  rate.tolerance_ms =
      tolerance_seconds ? int64_t{1000} * *tolerance_seconds : rate.interval_ms / 10;
  if (rate.tolerance_ms >= 0 && 2 * rate.tolerance_ms < rate.interval_ms) return rate;
  return InvalidArgument("INVALID_INTERVAL",
                         "Give an interval of at least a second, and a tolerance from 0 to less "
                         "than half of it.");
}

absl::Status Resampler::Add(const Row& fix) {
  if (nearest_ && std::abs(fix.time_ms - *due_ms_) >= std::abs(nearest_->time_ms - *due_ms_)) {
    ABSL_RETURN_IF_ERROR(Flush());
  }
  if (!due_ms_ || fix.time_ms > *due_ms_ + rate_.tolerance_ms) {
    due_ms_ = fix.time_ms + rate_.interval_ms;
    return keep_(fix, /*starts_burst=*/true);
  }
  if (fix.time_ms >= *due_ms_ - rate_.tolerance_ms) nearest_ = fix;
  return absl::OkStatus();
}

absl::Status Resampler::Flush() {
  const std::optional<Row> fix = std::exchange(nearest_, std::nullopt);
  if (!fix) return absl::OkStatus();
  due_ms_ = fix->time_ms + rate_.interval_ms;
  return keep_(*fix, /*starts_burst=*/false);
}

}  // namespace misa::ingestion

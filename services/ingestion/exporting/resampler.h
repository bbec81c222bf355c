// Thins a track to a regular rate, as step-selection analyses need.

#ifndef MISA_SERVICES_INGESTION_EXPORTING_RESAMPLER_H_
#define MISA_SERVICES_INGESTION_EXPORTING_RESAMPLER_H_

#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "services/ingestion/rows/row.h"

namespace misa::ingestion {

struct SamplingRate {
  // The default tolerance is a tenth of the interval. Fails with INVALID_INTERVAL.
  static absl::StatusOr<SamplingRate> Create(int interval_seconds,
                                             std::optional<int> tolerance_seconds);

  int64_t interval_ms = 0;
  int64_t tolerance_ms = 0;
};

// Keeps the first fix, and after each one that it keeps, the fix nearest to one interval later. If
// none is within the tolerance of that moment, the first one after it starts a new burst. So every
// step within a burst is within the tolerance of the interval, and no fix is moved or invented.
//
// It counts from the fixes and not from the clock, since tags report at any minute, and drift.
class Resampler {
 public:
  using Keep = absl::FunctionRef<absl::Status(const Row& fix, bool starts_burst)>;

  // What `keep` refers to must outlive this.
  Resampler(SamplingRate rate, Keep keep) : rate_(rate), keep_(keep) {}

  // Takes one animal's fixes in order of time.
  absl::Status Add(const Row& fix);

  // Keeps the fix that was waiting for a nearer one, if any.
  absl::Status Flush();

 private:
  const SamplingRate rate_;
  const Keep keep_;
  std::optional<int64_t> due_ms_;
  std::optional<Row> nearest_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_EXPORTING_RESAMPLER_H_

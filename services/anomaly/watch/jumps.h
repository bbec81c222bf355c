// Ingestion sets impossible jumps aside, so the detector never sees a stored animal's. These
// functions follow them instead. A lone one is the speed filter's everyday work. A run of them
// means that the tag is failing, or that the speed limit is wrong.

#ifndef MISA_SERVICES_ANOMALY_WATCH_JUMPS_H_
#define MISA_SERVICES_ANOMALY_WATCH_JUMPS_H_

#include <optional>

#include "absl/time/time.h"

#include "common/track/track.h"
#include "misa/v1/field_pack.pb.h"

namespace misa::anomaly {

using JumpRun = v1::AnimalState::JumpRun;

// `run.anomaly` is set once the run is long enough.
void CountJump(absl::Time time, const Fix& last_usable_fix, JumpRun& run);

// Returns the run's episode, if it had one and this fix ends it.
std::optional<v1::Anomaly> CountUsableFix(absl::Time time, JumpRun& run);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_WATCH_JUMPS_H_

#ifndef MISA_COMMON_DEVICE_ISOLATION_H_
#define MISA_COMMON_DEVICE_ISOLATION_H_

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

#include "common/base/status.h"

namespace misa {

// Runs `work` in a copy of this process, and returns its error, or one that says how the copy
// crashed or that it ran out of time. Call it only before any other thread is at work.
absl::Status RunIsolated(absl::FunctionRef<absl::Status()> work, absl::Duration timeout);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_ISOLATION_H_

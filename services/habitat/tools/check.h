// What `misa-habitat check` runs, for scripts/check-gpu-host.sh.

#ifndef MISA_SERVICES_HABITAT_TOOLS_CHECK_H_
#define MISA_SERVICES_HABITAT_TOOLS_CHECK_H_

#include "common/base/status.h"
#include "common/device/device.h"

namespace misa::habitat {

// Fits the learner to simulated places, on the device and on the CPU, and prints how the results
// and speeds compare. Fails if XGBoost fell back, or learned less. It needs no mesh.
absl::Status Check(const Device& device, int thread_count, const ComputeLibrary& library);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_TOOLS_CHECK_H_

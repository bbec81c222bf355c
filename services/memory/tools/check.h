#ifndef MISA_SERVICES_MEMORY_TOOLS_CHECK_H_
#define MISA_SERVICES_MEMORY_TOOLS_CHECK_H_

#include "common/base/status.h"
#include "common/device/device.h"

namespace misa::memory {

// Computes every branch of the rule on the device and on the CPU, fails unless the bits are the
// same, and prints the speeds. It needs no mesh. scripts/check-gpu-host.sh runs it.
absl::Status Check(const Device& device, int thread_count);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_TOOLS_CHECK_H_

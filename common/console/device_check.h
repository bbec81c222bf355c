// What every GPU service's `check` tool prints.

#ifndef MISA_COMMON_CONSOLE_DEVICE_CHECK_H_
#define MISA_COMMON_CONSOLE_DEVICE_CHECK_H_

#include <functional>
#include <string>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/device/device.h"

namespace misa::console {

struct TimedWork {
  std::string name;
  std::function<absl::Status(const std::string& device)> run;
};

// Prints the device, how closely it agrees with the CPU, how long each piece of work takes on both,
// and then its metrics. The work runs on the CPU first. Fails at the first fault.
absl::Status CheckDevice(const Device& device, const ComputeLibrary& library,
                         absl::Span<const TimedWork> works);

}  // namespace misa::console

#endif  // MISA_COMMON_CONSOLE_DEVICE_CHECK_H_

#ifndef MISA_COMMON_DEVICE_DEVICE_H_
#define MISA_COMMON_DEVICE_DEVICE_H_

#include <string>
#include <string_view>

#include "common/base/status.h"

namespace misa {

// Where a service computes.
struct Device {
  std::string name;    // "cpu", or "cuda:0" and so on. ROCm's libraries use these names too.
  std::string reason;  // Why this one, in words.

  bool is_gpu() const { return name != "cpu"; }
};

// Reads MISA_DEVICE's value, given how many GPUs the service's library can use. "auto" takes a GPU
// if there is one. "cpu", "gpu" and "gpu:N" are demands, and one that cannot be met is an error.
absl::StatusOr<Device> ChooseDevice(std::string_view setting, int gpu_count);

// Says in the log and in the metrics which device the service uses.
void ReportDevice(const Device& device);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_DEVICE_H_

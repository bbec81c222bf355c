// Takes a process from "some GPUs may be here" to one device that is known to compute correctly.

#ifndef MISA_COMMON_DEVICE_DEVICE_H_
#define MISA_COMMON_DEVICE_DEVICE_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/device/gpu.h"
#include "common/device/pinning.h"
#include "common/device/profiles.h"

namespace misa {

// Where a service computes.
struct Device {
  std::string name = "cpu";  // Or "cuda:0": a pinned process has no other. ROCm uses that name too.
  std::string reason;        // Why, as a clause: "it is the GPU of slot 1".
  // If it computes on the CPU although it was built for a GPU and not told otherwise: the cause, as
  // "no_gpu", "unsupported" or "check_failed".
  std::string fallback;
  Vendor supported = Vendor::kNone;  // Whose GPUs the build can use.
  std::optional<Gpu> gpu;            // The one that falls to this service, even if it is not used.

  bool is_gpu() const { return name != "cpu"; }
  const Profile& profile() const { return is_gpu() ? ProfileOf(*gpu) : CpuProfile(); }
};

// What device set-up needs of the library that a service computes with.
struct ComputeLibrary {
  Vendor vendor = Vendor::kNone;  // Whose GPUs this build of it can use.

  // Starts the library's GPU runtime with a profile.
  std::function<absl::Status(const Profile&)> start_gpu;

  // Computes the service's model on fixed inputs and weights, with a batch of the given size.
  using Probe =
      std::function<absl::StatusOr<std::vector<float>>(std::string_view device, int batch_size)>;
  Probe probe;

  // The first check on a machine may have to compile kernels.
  absl::Duration check_timeout = absl::Minutes(5);
};

// Chooses among `gpus`, pins this process to the choice, and checks it against the CPU. The check
// runs in a copy of the process, so a GPU that crashes or hangs leads to the CPU as well. Fails if
// the settings are wrong, or if they forbid a fallback that is needed.
//
// Call it once, before any other thread is at work.
absl::StatusOr<Device> SetUpDevice(const DeviceSettings& settings, absl::Span<const Gpu> gpus,
                                   const ComputeLibrary& library);

// The same, with the service's settings and this machine's GPUs.
absl::StatusOr<Device> SetUpDevice(std::string_view service, const ComputeLibrary& library);

// How far the probe's results on a device lie from the CPU's, as a share of their size. Fails if
// that is more than rounding explains.
absl::StatusOr<double> CompareWithCpu(const ComputeLibrary::Probe& probe, std::string_view device,
                                      int batch_size);

// "Instinct MI300X at 0000:05:00.0", or "the CPU".
std::string Describe(const Device& device);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_DEVICE_H_

// Which GPU each service takes. Services agree without talking, since all see the same list.

#ifndef MISA_COMMON_DEVICE_PINNING_H_
#define MISA_COMMON_DEVICE_PINNING_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/device/gpu.h"

namespace misa {

// The services that compute on a GPU. A service's position here is its slot.
inline constexpr auto kGpuServices =
    std::to_array<std::string_view>({"route", "anomaly", "habitat", "memory"});

// What the operator has asked of one service.
struct DeviceSettings {
  // "auto", "cpu", "gpu", or a GPU's name: "gpu:N", a PCI address, a render node or a UUID.
  std::string device = "auto";
  std::string variable = "MISA_DEVICE";  // Which one said so.
  int slot = 0;
  bool require_gpu = false;  // Whether to fail rather than fall back to the CPU.

  // Whether a GPU goes unused because it needs the operator's choice, and none was made.
  bool Declines(const Gpu& gpu) const;

  // MISA_<SERVICE>_DEVICE or else MISA_DEVICE, and MISA_REQUIRE_GPU.
  static absl::StatusOr<DeviceSettings> FromEnvironment(std::string_view service);
};

// The GPUs in the order in which slots take them: one partition of every board before a second of
// any. A board far weaker than the best, such as the one inside a CPU, is left out.
std::vector<Gpu> OrderForSlots(absl::Span<const Gpu> gpus);

// The GPU that the settings give, of those in `gpus`; nothing for "cpu", or if there are none.
// Slots share GPUs once there are too few. Fails if the settings name a GPU that is not there.
absl::StatusOr<std::optional<Gpu>> ChooseGpu(absl::Span<const Gpu> gpus,
                                             const DeviceSettings& settings);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_PINNING_H_

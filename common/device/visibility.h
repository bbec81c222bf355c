// The variables with which an operator or a scheduler hides GPUs from a process.

#ifndef MISA_COMMON_DEVICE_VISIBILITY_H_
#define MISA_COMMON_DEVICE_VISIBILITY_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"

#include "common/device/gpu.h"

namespace misa {

// Each is a list of indexes and UUIDs. Unset differs from empty.
struct VisibilityMasks {
  std::optional<std::string> rocr;  // ROCR_VISIBLE_DEVICES.
  std::optional<std::string> hip;   // HIP_VISIBLE_DEVICES, which counts what `rocr` leaves.
  std::optional<std::string> cuda;  // CUDA_VISIBLE_DEVICES, which HIP obeys if `hip` is empty.

  static VisibilityMasks FromEnvironment();
};

// Marks the usable GPUs that the masks leave out. Each vendor's must be in their runtime's order.
void ApplyMasks(const VisibilityMasks& masks, std::vector<Gpu>& gpus);

// Replaces the masks with one that leaves only `gpu`, which so becomes device 0. Call it before any
// GPU runtime or other thread has started.
void ShowOnly(const Gpu& gpu);

// Likewise for several of one vendor, which are numbered in this order.
void ShowOnly(absl::Span<const Gpu> gpus);

// Likewise, but leaves none. Torch starts its GPU runtime even to train on the CPU.
void HideAllGpus();

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_VISIBILITY_H_

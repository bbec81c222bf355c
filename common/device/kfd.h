// AMD GPUs, from the topology that the kernel's compute driver, KFD, keeps in sysfs.

#ifndef MISA_COMMON_DEVICE_KFD_H_
#define MISA_COMMON_DEVICE_KFD_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"

#include "common/device/gpu.h"
#include "common/device/sysfs.h"

namespace misa {

// The GPUs whose part of the topology this process may read, in ROCm's order. A container may read
// only those that it was given. Only these are real: an MI300X has eight render nodes in any mode.
std::vector<Gpu> ReadKfdTopology(const DevicePaths& paths, absl::Span<const sysfs::PciDevice> bus);

// What can be said of a board that is not in that list.
Gpu DescribeAmdBoard(const sysfs::PciDevice& board, const DevicePaths& paths);

struct KfdMemory {
  int64_t total_bytes = 0;
  std::optional<int64_t> used_bytes;  // On the whole board. Not every driver tells.
};

// A device's own memory. For a partition or an APU it differs from what the board reports.
KfdMemory ReadKfdMemory(const std::filesystem::path& kfd_directory);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_KFD_H_

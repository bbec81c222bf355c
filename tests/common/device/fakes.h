#ifndef MISA_TESTS_COMMON_DEVICE_FAKES_H_
#define MISA_TESTS_COMMON_DEVICE_FAKES_H_

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "common/device/gpu.h"

namespace misa::testing {

// Usable AMD GPUs, in the order in which FindGpus() gives them.
inline std::vector<Gpu> AmdGpus(int board_count, int partition_count = 1,
                                const std::string& target = "gfx942") {
  std::vector<Gpu> gpus;
  gpus.reserve(board_count * partition_count);
  for (int i = 0; i < board_count * partition_count; ++i) {
    const int board = i / partition_count;
    gpus.push_back({.vendor = Vendor::kAmd,
                    .name = "Test GPU",
                    .target = target,
                    .compute_unit_count = 304 / partition_count,
                    .pci_address = absl::StrFormat("0000:%02x:00.0", board),
                    .partitioned = partition_count > 1,
                    .partition = i % partition_count,
                    .access = GpuAccess::kUsable,
                    .runtime_index = i,
                    .uuid = absl::StrCat("GPU-abc", board),
                    .render_node = absl::StrCat("renderD", 128 + 8 * board + i % partition_count)});
  }
  return gpus;
}

}  // namespace misa::testing

#endif  // MISA_TESTS_COMMON_DEVICE_FAKES_H_

// The GPUs of a machine, as found without starting any GPU runtime.

#ifndef MISA_COMMON_DEVICE_GPU_H_
#define MISA_COMMON_DEVICE_GPU_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace misa {

enum class Vendor { kNone, kAmd, kNvidia };

// Whether this process could use a GPU.
enum class GpuAccess {
  kUsable,
  kNoDriver,      // It is on the PCI bus, but no compute driver has it.
  kNotPassed,     // Its device node is absent or barred, as for another container's GPU.
  kNoPermission,  // We are not in the group that owns its device node.
  kMasked,        // A variable such as ROCR_VISIBLE_DEVICES leaves it out.
};

// One device as a GPU runtime counts them: a whole board, or a partition of one. What is unknown is
// empty or 0.
struct Gpu {
  Vendor vendor = Vendor::kNone;
  std::string name;    // "Instinct MI300X".
  std::string target;  // "gfx942" or "sm_90".
  std::string driver;  // With its version, where it has one.
  int compute_unit_count = 0;
  int64_t memory_bytes = 0;

  std::string pci_address;  // The board's: "0000:05:00.0".
  bool partitioned = false;
  int partition = 0;
  std::string partition_mode;  // "SPX", "CPX" and so on.

  GpuAccess access = GpuAccess::kNoDriver;
  int runtime_index = -1;   // Its number in a runtime that no variable restricts, if it has one.
  std::string uuid;         // "GPU-...". Partitions may share one.
  std::string render_node;  // AMD: "renderD136".

  // AMD: where the board's sensors are, and this device's part of the compute topology.
  std::filesystem::path board_directory;
  std::filesystem::path kfd_directory;
};

// Where the kernel describes devices, and where their nodes are.
struct DevicePaths {
  std::filesystem::path sysfs = "/sys";
  std::filesystem::path dev = "/dev";

  // MISA_SYSFS and MISA_DEV, which put copies in their place.
  static DevicePaths FromEnvironment();
};

// Every GPU, usable or not, by PCI address and partition.
std::vector<Gpu> FindGpus(const DevicePaths& paths);

// How this process would fare if it opened a device node.
GpuAccess AccessTo(const std::filesystem::path& node);

// "Instinct MI300X at 0000:05:00.0, partition 3".
std::string Describe(const Gpu& gpu);

// "amd", "nvidia", or empty.
std::string_view NameOf(Vendor vendor);

// "usable", "no_driver" and so on.
std::string_view NameOf(GpuAccess access);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_GPU_H_

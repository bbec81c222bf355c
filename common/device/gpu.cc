#include "common/device/gpu.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "common/base/settings.h"
#include "common/device/kfd.h"
#include "common/device/nvml.h"
#include "common/device/sysfs.h"
#include "common/device/visibility.h"

namespace misa {
namespace {

constexpr int64_t kAmdVendorId = 0x1002;
constexpr int64_t kNvidiaVendorId = 0x10de;
constexpr int64_t kDisplayClass = 0x03;
constexpr int64_t kAcceleratorClass = 0x12;

bool IsGpu(const sysfs::PciDevice& device) {
  const int64_t kind = device.class_code >> 16;
  return (device.vendor_id == kAmdVendorId || device.vendor_id == kNvidiaVendorId) &&
         (kind == kDisplayClass || kind == kAcceleratorClass);
}

// A board of which no compute driver tells us anything.
Gpu DescribeFromBus(const sysfs::PciDevice& device, const DevicePaths& paths) {
  if (device.vendor_id == kAmdVendorId) return DescribeAmdBoard(device, paths);
  return {.vendor = Vendor::kNvidia,
          .name = absl::StrFormat("NVIDIA device 0x%04x", device.device_id),
          .driver = device.driver,
          .pci_address = device.address,
          .access = device.driver == "nvidia" ? GpuAccess::kNotPassed : GpuAccess::kNoDriver};
}

}  // namespace

DevicePaths DevicePaths::FromEnvironment() {
  return {TextSetting("MISA_SYSFS", "/sys"), TextSetting("MISA_DEV", "/dev")};
}

std::vector<Gpu> FindGpus(const DevicePaths& paths) {
  const std::vector<sysfs::PciDevice> bus = sysfs::ListPciDevices(paths.sysfs);
  std::vector<Gpu> gpus = ReadKfdTopology(paths, bus);
  // NVML can describe no machine but this one.
  if (const auto nvml = paths.sysfs == DevicePaths().sysfs ? Nvml::Load() : nullptr) {
    std::ranges::move(nvml->ListGpus(), std::back_inserter(gpus));
  }
  for (const sysfs::PciDevice& device : bus) {
    if (IsGpu(device) && std::ranges::count(gpus, device.address, &Gpu::pci_address) == 0) {
      gpus.push_back(DescribeFromBus(device, paths));
    }
  }
  ApplyMasks(VisibilityMasks::FromEnvironment(), gpus);
  std::ranges::stable_sort(gpus, {},
                           [](const Gpu& gpu) { return std::tie(gpu.pci_address, gpu.partition); });
  return gpus;
}

GpuAccess AccessTo(const std::filesystem::path& node) {
  if (access(node.c_str(), R_OK | W_OK) == 0) return GpuAccess::kUsable;
  return errno == EACCES ? GpuAccess::kNoPermission : GpuAccess::kNotPassed;
}

std::string Describe(const Gpu& gpu) {
  return absl::StrCat(gpu.name, " at ", gpu.pci_address,
                      gpu.partitioned ? absl::StrCat(", partition ", gpu.partition) : "");
}

std::string_view NameOf(Vendor vendor) {
  if (vendor == Vendor::kNone) return "";
  return vendor == Vendor::kAmd ? "amd" : "nvidia";
}

std::string_view NameOf(GpuAccess access) {
  switch (access) {
    case GpuAccess::kUsable:
      return "usable";
    case GpuAccess::kNoDriver:
      return "no_driver";
    case GpuAccess::kNotPassed:
      return "not_passed";
    case GpuAccess::kNoPermission:
      return "no_permission";
    case GpuAccess::kMasked:
      return "masked";
  }
  return "";
}

}  // namespace misa

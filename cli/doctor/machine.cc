#include "cli/doctor/machine.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/text.h"
#include "common/device/sysfs.h"

namespace misa::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kVectorInstructions =
    std::to_array<std::string_view>({"sse4_2", "avx", "avx2", "fma", "avx512f", "avx512_vnni",
                                     "avx512_bf16", "amx_tile", "asimd", "sve"});

constexpr int64_t kNpuVendorId = 0x1022;
constexpr auto kNpuDeviceIds = std::to_array<int64_t>({0x1502, 0x17f0});

std::vector<std::pair<std::string_view, std::string_view>> SplitFields(std::string_view text) {
  std::vector<std::pair<std::string_view, std::string_view>> fields;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<std::string_view, std::string_view> field =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    fields.emplace_back(absl::StripAsciiWhitespace(field.first),
                        absl::StripAsciiWhitespace(field.second));
  }
  return fields;
}

}  // namespace

v1::MachineReport::Cpu ParseCpu(std::string_view cpuinfo) {
  v1::MachineReport::Cpu cpu;
  std::set<std::pair<std::string_view, std::string_view>> cores;
  std::set<std::string_view> flags;
  std::string_view socket;
  for (const auto& [key, value] : SplitFields(cpuinfo)) {
    if (key == "processor") cpu.set_thread_count(cpu.thread_count() + 1);
    if (key == "model name") cpu.set_model(ToValidUtf8(value));
    if (key == "physical id") socket = value;
    if (key == "core id") cores.emplace(socket, value);
    if (key == "flags" || key == "Features") flags = absl::StrSplit(value, ' ');
  }
  cpu.set_core_count(cores.empty() ? cpu.thread_count() : static_cast<int>(cores.size()));
  for (const std::string_view name : kVectorInstructions) {
    if (flags.contains(name)) cpu.add_vector_instructions(name);
  }
  return cpu;
}

v1::MachineReport::Space ParseMemory(std::string_view meminfo) {
  v1::MachineReport::Space memory;
  for (const auto& [key, value] : SplitFields(meminfo)) {
    int64_t kibibytes = 0;
    if (!absl::SimpleAtoi(absl::StripSuffix(value, "kB"), &kibibytes)) continue;
    if (key == "MemTotal") memory.set_total_bytes(kibibytes << 10);
    if (key == "MemAvailable") memory.set_available_bytes(kibibytes << 10);
  }
  return memory;
}

v1::MachineReport::Space ReadDisk(const fs::path& data_directory) {
  v1::MachineReport::Space disk;
  std::error_code error;
  fs::path place = fs::absolute(data_directory, error);
  disk.set_path(ToValidUtf8(place.native()));
  while (place.has_relative_path() && !fs::exists(place, error)) place = place.parent_path();
  if (const fs::space_info space = fs::space(place, error); !error) {
    disk.set_total_bytes(space.capacity);
    disk.set_available_bytes(space.available);
  }
  return disk;
}

v1::MachineReport::Npu ReadNpu(const fs::path& sysfs_root) {
  v1::MachineReport::Npu npu;
  npu.set_state("absent");
  for (const sysfs::PciDevice& device : sysfs::ListPciDevices(sysfs_root)) {
    if (device.vendor_id != kNpuVendorId ||
        std::ranges::count(kNpuDeviceIds, device.device_id) == 0)
      continue;
    npu.set_state(device.driver == "amdxdna" ? "bound" : "no_driver");
    npu.set_pci_address(device.address);
  }
  for (const fs::path& accelerator : sysfs::List(sysfs_root / "class/accel", "accel")) {
    const fs::path device = accelerator / "device";
    if (sysfs::ReadText(device / "vbnv").empty()) continue;  // Another maker's.
    npu.set_state("bound");
    npu.set_name(ToValidUtf8(sysfs::ReadText(device / "vbnv")));
    npu.set_firmware(ToValidUtf8(sysfs::ReadText(device / "fw_version")));
  }
  return npu;
}

}  // namespace misa::cli

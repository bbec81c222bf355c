#include "cli/doctor/compose_override.h"

#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"

#include "common/device/llm_memory.h"

namespace misa::cli {
namespace {

constexpr char kOverrideHeading[] = R"(# Written by `misa doctor --compose` for this machine.
# Write it again after changing GPUs or their partitions.
services:
)";

// The node keeps its name, since ROCm builds the path from the number that the kernel gave it.
constexpr char kAmdService[] = R"(  $0:
    devices: !override
      - /dev/kfd
      - /dev/dri/$1
)";

constexpr char kKnownGroups[] = R"(    user: "10001:10001"
    group_add: [$0]
    cap_add: !reset []
)";

constexpr char kNvidiaService[] = R"(  $0:
    deploy:
      resources:
        reservations:
          devices: !override
            - { driver: nvidia, device_ids: ["$1"], capabilities: [gpu] }
)";

// A container that sees one GPU cannot tell who else has it.
constexpr char kLlmMemory[] = R"(    environment:
      $0: $${$0:-$1}
)";

std::string LlmMemoryLines(const v1::Gpu& own, const v1::MachineReport& report) {
  const auto user_count = std::ranges::count_if(report.assignments(), [&](const auto& other) {
    return other.gpu().pci_address() == own.pci_address() &&
           other.gpu().partition() == own.partition();
  });
  return absl::Substitute(kLlmMemory, kLlmMemoryVariable, UsualLlmMemoryPercent(user_count > 1));
}

std::string GroupLines(const v1::Gpu& gpu, const std::filesystem::path& dev) {
  std::set<std::string> groups;
  for (const std::filesystem::path& node : {dev / "kfd", dev / "dri" / gpu.render_node()}) {
    struct stat status = {};
    if (stat(node.c_str(), &status) != 0)
      return "    # Its device nodes were not found, so its entry point will look their groups "
             "up.\n";
    // A node that is open to all needs no group, and its group is often root's.
    if ((status.st_mode & S_IWOTH) == 0) groups.insert(absl::StrCat("\"", status.st_gid, "\""));
  }
  return absl::Substitute(kKnownGroups, absl::StrJoin(groups, ", "));
}

}  // namespace

absl::StatusOr<std::string> MakeComposeOverride(const v1::MachineReport& report,
                                                const std::filesystem::path& dev) {
  if (std::ranges::none_of(report.assignments(), &v1::MachineReport::Assignment::has_gpu)) {
    return FailedPrecondition(
        "DEVICE_MISSING",
        "No service would use a GPU here, so there is nothing to pin. `misa doctor` says more.");
  }
  std::string text = kOverrideHeading;
  for (const v1::MachineReport::Assignment& assignment : report.assignments()) {
    if (!assignment.has_gpu()) continue;
    const v1::Gpu& gpu = assignment.gpu();
    if (gpu.vendor() == "amd") {
      absl::StrAppend(&text, absl::Substitute(kAmdService, assignment.service(), gpu.render_node()),
                      GroupLines(gpu, dev));
    } else {
      absl::StrAppend(&text, absl::Substitute(kNvidiaService, assignment.service(), gpu.uuid()));
    }
    if (assignment.service() == kLlmContainer) text += LlmMemoryLines(gpu, report);
  }
  return text;
}

}  // namespace misa::cli

#include "common/training/model_memory.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

#include "common/base/settings.h"

namespace misa::training {
namespace {

constexpr int64_t kMegabyte = 1 << 20;
constexpr int kMaxMegabytes = 16 << 20;

// A container sees its own group at the top of `mount`, whatever that is called outside.
void Tighten(const std::filesystem::path& mount, const std::filesystem::path& group,
             const std::string& file, std::optional<int64_t>& limit) {
  for (std::filesystem::path path = group.relative_path();; path = path.parent_path()) {
    // Where there is no limit, the file is missing, or holds "max" or a huge number.
    if (int64_t bytes = 0; std::ifstream(mount / path / file) >> bytes) {
      limit = std::min(bytes, limit.value_or(bytes));
    }
    if (path.empty()) return;
  }
}

}  // namespace

absl::StatusOr<int64_t> ModelMemorySetting() {
  const int64_t machine = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  // Under `misa up` three services share the machine, and each of them also trains.
  const int64_t usual = std::min(machine / 8, ContainerMemoryLimit().value_or(machine) / 4);
  ABSL_ASSIGN_OR_RETURN(
      const int megabytes,
      NumberSetting("MISA_MODEL_MEMORY_MB",
                    std::clamp<int64_t>(usual / kMegabyte, 1, kMaxMegabytes), 1, kMaxMegabytes));
  return megabytes * kMegabyte;
}

std::optional<int64_t> ContainerMemoryLimit(const std::filesystem::path& root) {
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  std::optional<int64_t> limit;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // NUMBER:CONTROLLERS:GROUP, where version 2 names no controller.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    if (fields[1].empty()) Tighten(mount, fields[2], "memory.max", limit);
    if (fields[1] == "memory") Tighten(mount / "memory", fields[2], "memory.limit_in_bytes", limit);
  }
  return limit;
}

void ReturnFreeMemory() { malloc_trim(0); }

}  // namespace misa::training

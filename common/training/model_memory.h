// How much memory a service's models may take, and giving it back.

#ifndef MISA_COMMON_TRAINING_MODEL_MEMORY_H_
#define MISA_COMMON_TRAINING_MODEL_MEMORY_H_

#include <cstdint>
#include <filesystem>
#include <optional>

#include "common/base/status.h"

namespace misa::training {

// In bytes: MISA_MODEL_MEMORY_MB, or else an eighth of the machine's memory, and at most a quarter
// of its container's.
absl::StatusOr<int64_t> ModelMemorySetting();

// The tightest limit of the process's control group and those above it, in either version of
// cgroups. `root` stands for "/".
std::optional<int64_t> ContainerMemoryLimit(const std::filesystem::path& root = "/");

// Hands the heap's free pages to the system. glibc would keep them for the thread that freed them.
void ReturnFreeMemory();

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_MODEL_MEMORY_H_

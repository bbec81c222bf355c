// How much of its GPU the LLM's container may take. An LLM server fills all that it is allowed.

#ifndef MISA_COMMON_DEVICE_LLM_MEMORY_H_
#define MISA_COMMON_DEVICE_LLM_MEMORY_H_

#include <string_view>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/device/gpu.h"

namespace misa {

// Its name in settings and in Compose. Its slot is the one after those of kGpuServices.
inline constexpr std::string_view kLlmContainer = "llm";

inline constexpr char kLlmMemoryVariable[] = "MISA_LLM_MEMORY_PERCENT";

constexpr int UsualLlmMemoryPercent(bool shares_gpu) { return shares_gpu ? 50 : 85; }

// That variable, or else the usual share. Whether a service also takes `own` follows from the
// services' settings and from `gpus`, which are all that this process can see.
absl::StatusOr<int> LlmMemoryPercent(const Gpu& own, absl::Span<const Gpu> gpus);

}  // namespace misa

#endif  // MISA_COMMON_DEVICE_LLM_MEMORY_H_

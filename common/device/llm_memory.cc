#include "common/device/llm_memory.h"

#include <vector>

#include "common/base/settings.h"
#include "common/device/pinning.h"

namespace misa {

absl::StatusOr<int> LlmMemoryPercent(const Gpu& own, absl::Span<const Gpu> gpus) {
  std::vector<Gpu> usable(gpus.begin(), gpus.end());
  std::erase_if(usable, [&](const Gpu& gpu) {
    return gpu.access != GpuAccess::kUsable || gpu.vendor != own.vendor;
  });
  bool shared = false;
  for (const std::string_view service : kGpuServices) {
    ABSL_ASSIGN_OR_RETURN(const DeviceSettings settings, DeviceSettings::FromEnvironment(service));
    const std::optional<Gpu> taken = ChooseGpu(usable, settings).value_or(std::nullopt);
    shared |= taken && taken->pci_address == own.pci_address && taken->partition == own.partition;
  }
  return NumberSetting(kLlmMemoryVariable, UsualLlmMemoryPercent(shared), 5, 95);
}

}  // namespace misa

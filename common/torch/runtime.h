// LibTorch's process-wide state, without its headers.

#ifndef MISA_COMMON_TORCH_RUNTIME_H_
#define MISA_COMMON_TORCH_RUNTIME_H_

#include "common/base/status.h"
#include "common/device/device.h"

namespace misa {

// Gives each tensor operation one thread. Our networks are so small that whole calls run side by
// side instead. Call it before any other thread uses Torch.
void UseOneTorchThread();

// Sets Torch up for this process, and chooses its device by MISA_DEVICE. Call it once.
absl::StatusOr<Device> SetUpTorch();

}  // namespace misa

#endif  // MISA_COMMON_TORCH_RUNTIME_H_

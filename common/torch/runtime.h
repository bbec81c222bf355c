// LibTorch's process-wide state, without its headers.

#ifndef MISA_COMMON_TORCH_RUNTIME_H_
#define MISA_COMMON_TORCH_RUNTIME_H_

#include "common/device/device.h"

namespace misa {

// Gives each tensor operation one thread. Our networks are so small that whole calls run side by
// side instead. Call it before any other thread uses Torch.
void UseOneTorchThread();

// Calls UseOneTorchThread(), and describes this build of Torch for SetUpDevice() or RunService().
// It starts no GPU runtime.
ComputeLibrary TorchLibrary(ComputeLibrary::Probe probe);

// Starts the runtime, which must show `gpu_count` GPUs, and makes one of them this thread's own.
absl::Status StartTorchOnGpu(const Profile& profile, int gpu, int gpu_count);

}  // namespace misa

#endif  // MISA_COMMON_TORCH_RUNTIME_H_

// LibTorch's process-wide state, without its headers.

#ifndef MISA_SERVICES_ROUTE_MODEL_TORCH_RUNTIME_H_
#define MISA_SERVICES_ROUTE_MODEL_TORCH_RUNTIME_H_

namespace misa::route {

// Sets how many threads one tensor operation may use. Call it once, before any other thread uses
// Torch. These networks are so small that 1 is fastest; run several calls at once instead.
void SetTorchThreadCount(int count);

// How many GPUs Torch can use, as "cuda:0" and so on. ROCm builds use the same names.
int TorchGpuCount();

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_TORCH_RUNTIME_H_

#include "services/route/model/torch_runtime.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>

#include <algorithm>

namespace misa::route {

void SetTorchThreadCount(int count) { at::set_num_threads(std::max(count, 1)); }

int TorchGpuCount() { return static_cast<int>(torch::cuda::device_count()); }

}  // namespace misa::route

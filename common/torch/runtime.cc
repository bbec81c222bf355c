#include "common/torch/runtime.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>

#include "common/base/settings.h"

namespace misa {

void UseOneTorchThread() { at::set_num_threads(1); }

absl::StatusOr<Device> SetUpTorch() {
  UseOneTorchThread();
  return ChooseDevice(TextSetting("MISA_DEVICE", "auto"),
                      static_cast<int>(torch::cuda::device_count()));
}

}  // namespace misa

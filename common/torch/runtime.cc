#include "common/torch/runtime.h"

#include <ATen/Context.h>
#include <ATen/DeviceAccelerator.h>
#include <ATen/Parallel.h>
#include <torch/cuda.h>

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/torch/errors.h"

namespace misa {
namespace {

Vendor TorchVendor() {
  if (at::Context::hasROCM()) return Vendor::kAmd;
  return at::Context::hasCUDART() ? Vendor::kNvidia : Vendor::kNone;
}

}  // namespace

// On ROCm, Torch's names for cuBLAS and cuDNN stand for rocBLAS and MIOpen.
absl::Status StartTorchOnGpu(const Profile& profile, int gpu, int gpu_count) {
  return CatchTorchErrors(absl::StrCat("cuda:", gpu), [&] {
    if (const int count = static_cast<unsigned char>(torch::cuda::device_count());
        count != gpu_count) {
      return absl::InternalError(absl::StrCat("Torch finds ", count, " GPUs where it should find ",
                                              gpu_count, ". The host's driver may be too old"));
    }
    if (gpu > 0) at::accelerator::setDeviceIndex(static_cast<c10::DeviceIndex>(gpu));
    at::Context& torch = at::globalContext();
    torch.setBlasPreferredBackend(profile.blas == Profile::Blas::kLt ? at::BlasBackend::Cublaslt
                                                                     : at::BlasBackend::Cublas);
    torch.setAllowTF32CuBLAS(profile.precision == Profile::Precision::kTf32);
    torch.setAllowTF32CuDNN(profile.precision == Profile::Precision::kTf32);
    torch.setUserEnabledCuDNN(profile.fused_lstm);
    return absl::OkStatus();
  });
}

void UseOneTorchThread() { at::set_num_threads(1); }

ComputeLibrary TorchLibrary(ComputeLibrary::Probe probe) {
  UseOneTorchThread();
  const auto start_gpu = [](const Profile& profile) { return StartTorchOnGpu(profile, 0, 1); };
  return {.vendor = TorchVendor(), .start_gpu = start_gpu, .probe = std::move(probe)};
}

}  // namespace misa

// Finds the mismatches between a machine and how MISA is set up on it.

#ifndef MISA_CLI_DOCTOR_PROBLEMS_H_
#define MISA_CLI_DOCTOR_PROBLEMS_H_

#include <optional>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/device/gpu.h"
#include "misa/v1/doctor.pb.h"

namespace misa::cli {

struct Symptoms {
  std::vector<Gpu> gpus;
  GpuAccess kfd_access = GpuAccess::kUsable;  // To /dev/kfd.
  // Whose GPUs the services that are installed here can use. Nothing if no GPU service is, as in
  // the gateway's container, which rightly has no GPU.
  std::optional<Vendor> build;
  // Whether the settings decide about a GPU that is not used by default.
  bool operator_chose = false;
  std::vector<v1::ServiceState> services;  // Of the running mesh.
  absl::Status mesh_status;                // Why they could not be asked.
  bool is_deployed = false;  // Whether this runs beside a service, which needs a gateway.
  std::optional<std::string> gfx_override;  // HSA_OVERRIDE_GFX_VERSION.
  std::string rocblas_layer;                // ROCBLAS_LAYER.
  v1::MachineReport::Space disk;
};

std::vector<v1::MachineReport::Problem> FindProblems(const Symptoms& symptoms);

}  // namespace misa::cli

#endif  // MISA_CLI_DOCTOR_PROBLEMS_H_

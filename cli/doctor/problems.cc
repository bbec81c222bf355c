#include "cli/doctor/problems.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

#include "common/device/pinning.h"
#include "common/device/profiles.h"

namespace misa::cli {
namespace {

using Problems = std::vector<v1::MachineReport::Problem>;

constexpr int64_t kLeastFreeDiskBytes = int64_t{1} << 30;

constexpr char kGroupFix[] =
    "Run `sudo usermod -aG render,video $USER` and log in again. A container must start as root, "
    "so that its entry point can join those groups, or be given their numbers in `group_add`.";
constexpr char kOptInFix[] =
    "Set MISA_DEVICE=gpu to try it with the cautious profile, or MISA_DEVICE=cpu to settle for the "
    "CPU.";

void Report(Problems& problems, std::string_view reason, std::string_view message,
            std::string_view fix) {
  v1::MachineReport::Problem& problem = problems.emplace_back();
  problem.set_reason(reason);
  problem.set_message(message);
  problem.set_fix(fix);
}

const Gpu* FindGpuThat(const Symptoms& symptoms, const auto& predicate) {
  const auto found = std::ranges::find_if(symptoms.gpus, predicate);
  return found == symptoms.gpus.end() ? nullptr : &*found;
}

const Gpu* FindGpuWith(const Symptoms& symptoms, GpuAccess access) {
  return FindGpuThat(symptoms, [&](const Gpu& gpu) { return gpu.access == access; });
}

std::string_view BuildFix(bool for_amd) {
  return for_amd ? "Run `docker compose up --build`, whose images are for ROCm."
                 : "Run `docker compose -f compose.yaml -f deploy/compose.nvidia.yaml up --build`.";
}

void CheckAccess(const Symptoms& symptoms, Problems& problems) {
  if (const Gpu* gpu = FindGpuWith(symptoms, GpuAccess::kNoPermission)) {
    Report(problems, "GROUP_MISSING",
           absl::StrCat("This user may not open /dev/kfd or /dev/dri/", gpu->render_node,
                        ", so ROCm will find no GPU."),
           kGroupFix);
    return;
  }
  // It is right that a pinned container lacks the other GPUs.
  if (FindGpuWith(symptoms, GpuAccess::kUsable) != nullptr) return;

  if (FindGpuWith(symptoms, GpuAccess::kMasked) != nullptr) {
    Report(problems, "GPUS_MASKED",
           "ROCR_VISIBLE_DEVICES, HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES hides every GPU. An "
           "empty one does so too.",
           "Unset them. To choose a GPU, use MISA_DEVICE.");
  } else if (const Gpu* gpu = FindGpuWith(symptoms, GpuAccess::kNotPassed)) {
    if (gpu->vendor == Vendor::kNvidia) {
      Report(problems, "NVML_MISSING",
             absl::StrCat(Describe(*gpu), " has a driver, but its libraries are not here."),
             "Install the driver's utilities. For containers, install the NVIDIA Container Toolkit "
             "and use deploy/compose.nvidia.yaml.");
    } else if (symptoms.kfd_access != GpuAccess::kUsable) {
      Report(
          problems, "KFD_MISSING", "There is an AMD GPU, but no /dev/kfd.",
          "On the host, run `sudo modprobe amdgpu`. Give a container both /dev/kfd and /dev/dri.");
    } else {
      Report(problems, "RENDER_NODE_MISSING",
             absl::StrCat("The render node of ", Describe(*gpu), " is not in /dev/dri."),
             "Give the container that node under its own name. After repartitioning, write the "
             "Compose override again.");
    }
  }
}

// Every container sees the bus, so this holds in any of them.
void CheckDrivers(const Symptoms& symptoms, Problems& problems) {
  const Gpu* driven =
      FindGpuThat(symptoms, [](const Gpu& gpu) { return gpu.access != GpuAccess::kNoDriver; });
  const Gpu* bare = FindGpuThat(symptoms, [&](const Gpu& gpu) {
    return gpu.access == GpuAccess::kNoDriver &&
           (driven == nullptr || driven->vendor == gpu.vendor);
  });
  if (bare == nullptr) return;
  Report(problems, "DRIVER_MISSING", absl::StrCat(Describe(*bare), " has no compute driver."),
         bare->vendor == Vendor::kAmd
             ? "On the host, install a current amdgpu driver and run `sudo modprobe amdgpu`, which "
               "makes /dev/kfd. `sudo dmesg` says why it has refused a GPU."
             : "Install NVIDIA's driver on the host.");
}

void CheckBuild(const Symptoms& symptoms, Vendor build, Problems& problems) {
  std::vector<Gpu> known = symptoms.gpus;
  std::erase_if(known,
                [](const Gpu& gpu) { return gpu.compute_unit_count == 0 && gpu.uuid.empty(); });
  const std::vector<Gpu> ranked = OrderForSlots(known);
  if (ranked.empty()) return;
  const Gpu& best = ranked.front();
  const std::string_view why = ProfileOf(best).why_not_by_default;
  if (!why.empty() && !symptoms.operator_chose) {
    if (symptoms.services.empty())
      Report(problems, "GPU_UNSUPPORTED",
             absl::StrCat(Describe(best), " is not used by default: ", why, "."), kOptInFix);
  } else if (build == Vendor::kNone) {
    Report(
        problems, "CPU_BUILD",
        absl::StrCat("This build is for the CPU only, so it leaves ", Describe(best), " unused."),
        BuildFix(best.vendor == Vendor::kAmd));
  } else if (std::ranges::count(known, build, &Gpu::vendor) == 0) {
    Report(problems, "WRONG_BUILD",
           absl::StrCat("This build is for another make of GPU than ", Describe(best), "."),
           BuildFix(best.vendor == Vendor::kAmd));
  }
  if (best.vendor == Vendor::kAmd && best.target.empty()) {
    Report(problems, "DRIVER_OLD",
           absl::StrCat("The driver does not say which target ", Describe(best),
                        " is, so it is older than ROCm needs."),
           "Update the kernel, or install AMD's amdgpu driver.");
  }
}

// AMD's XGBoost has kernels only for the Instinct line, and every Radeon since RDNA is gfx1xxx.
bool XgboostLacks(std::string_view target) { return target.starts_with("gfx1"); }

// A container that was given no GPU knows the targets only from the services.
bool HabitatNeedsCpu(const Symptoms& symptoms) {
  std::vector<std::string_view> targets;
  targets.reserve(symptoms.gpus.size() + symptoms.services.size());
  for (const Gpu& gpu : symptoms.gpus) targets.push_back(gpu.target);
  for (const v1::ServiceState& service : symptoms.services)
    targets.push_back(service.gpu().target());
  std::erase(targets, "");
  return !targets.empty() && std::ranges::all_of(targets, XgboostLacks);
}

std::string_view FallbackFix(const v1::ServiceState& service) {
  const std::string_view cause = service.fallback();
  if (service.name() == "habitat" && XgboostLacks(service.gpu().target()))
    return "AMD's XGBoost runs only on Instinct GPUs. Set MISA_HABITAT_DEVICE=cpu.";
  if (cause == "unsupported") return kOptInFix;
  if (cause == "check_failed")
    return "Read its log, and check that the host's driver suits the image's runtime. To avoid "
           "this GPU, name another in MISA_DEVICE.";
  return "Run doctor in that service's own container. On a machine with no GPU, use "
         "deploy/compose.cpu.yaml or set MISA_DEVICE=cpu.";
}

void CheckService(const Symptoms& symptoms, const v1::ServiceState& service, Problems& problems) {
  const bool has_replicas =
      std::ranges::count(symptoms.services, service.name(), &v1::ServiceState::name) > 1;
  const std::string who = absl::StrCat(has_replicas ? "A replica of " : "", service.name());
  const std::string on_cpu =
      absl::StrCat(who, " computes on the CPU, because ", service.device_reason(), ".");
  if (!service.serving()) {
    Report(problems, "SERVICE_DOWN", absl::StrCat(who, " does not answer."),
           std::ranges::count(kGpuServices, service.name()) == 0
               ? "Read its log."
               : "Read its log: a first start on a GPU can take minutes. If Docker could not start "
                 "it, the host has no /dev/kfd. Load the amdgpu driver, or use "
                 "deploy/compose.cpu.yaml.");
  } else if (!service.fallback().empty()) {
    Report(problems, "CPU_FALLBACK", on_cpu, FallbackFix(service));
  } else if (service.device() == "cpu" && service.gpu_support().empty()) {
    // CheckBuild() speaks for a build that is here.
    if (symptoms.build != Vendor::kNone && (service.has_gpu() || !symptoms.gpus.empty())) {
      const bool for_amd = service.has_gpu() ? service.gpu().vendor() == "amd"
                                             : symptoms.gpus.front().vendor == Vendor::kAmd;
      Report(problems, "CPU_BUILD", on_cpu, BuildFix(for_amd));
    }
  } else if (service.device() == "cpu" && !symptoms.gpus.empty()) {
    if (service.name() == "habitat" && HabitatNeedsCpu(symptoms)) return;
    Report(problems, "GPU_UNUSED", on_cpu, "To use a GPU, unset that variable.");
  }
}

// "10.3.0" gives "gfx1030". Empty if it is malformed.
std::string TargetOfOverride(std::string_view version) {
  const std::vector<std::string_view> parts = absl::StrSplit(version, '.');
  std::array<unsigned, 3> numbers = {};
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (parts.size() != numbers.size() || !absl::SimpleAtoi(parts[i], &numbers[i])) return "";
  }
  return absl::StrFormat("gfx%d%d%x", numbers[0], numbers[1], numbers[2]);
}

void CheckVariables(const Symptoms& symptoms, Problems& problems) {
  if (!symptoms.rocblas_layer.empty() && symptoms.rocblas_layer != "0") {
    Report(problems, "ROCBLAS_LOGGING",
           "ROCBLAS_LAYER makes rocBLAS log every call, which is slow. It selects no back end.",
           "Unset ROCBLAS_LAYER.");
  }
  if (!symptoms.gfx_override) return;
  const std::string posed = TargetOfOverride(*symptoms.gfx_override);
  const Gpu* impostor = FindGpuThat(symptoms, [&](const Gpu& gpu) {
    return gpu.vendor == Vendor::kAmd && !gpu.target.empty() && gpu.target != posed;
  });
  if (!posed.empty() && impostor == nullptr) return;
  Report(problems, "HARMFUL_OVERRIDE",
         posed.empty()
             ? "HSA_OVERRIDE_GFX_VERSION is empty or malformed, which keeps ROCm from starting."
             : absl::StrCat("HSA_OVERRIDE_GFX_VERSION makes a ", impostor->target, " pose as a ",
                            posed, ", which can crash or give wrong results."),
         "Unset HSA_OVERRIDE_GFX_VERSION.");
}

void CheckGateway(const Symptoms& symptoms, Problems& problems) {
  const absl::Status& status = symptoms.mesh_status;
  if (absl::IsUnavailable(status)) {
    // A GPU service's container is also run alone, to examine a host before anything starts.
    if (!symptoms.is_deployed || symptoms.build) return;
    Report(problems, "SERVICE_DOWN", "gateway does not answer.", "Read its log.");
  } else if (absl::IsDeadlineExceeded(status)) {
    Report(problems, "MESH_SLOW", "The gateway did not describe the services in time.",
           "See whether each one is running. The gateway may be waiting for DNS to find one that "
           "is not.");
  } else if (!status.ok()) {
    Report(problems, "MESH_REFUSED",
           absl::StrCat("The running services cannot be examined. ", status.message()),
           "Give MISA_TOKEN or MISA_TOKEN_FILE the owner's token.");
  }
}

}  // namespace

Problems FindProblems(const Symptoms& symptoms) {
  Problems problems;
  CheckGateway(symptoms, problems);
  CheckDrivers(symptoms, problems);
  if (symptoms.build) {
    CheckAccess(symptoms, problems);
    CheckBuild(symptoms, *symptoms.build, problems);
  }
  for (const v1::ServiceState& service : symptoms.services)
    CheckService(symptoms, service, problems);
  CheckVariables(symptoms, problems);
  if (symptoms.disk.total_bytes() > 0 && symptoms.disk.available_bytes() < kLeastFreeDiskBytes) {
    Report(problems, "DISK_FULL",
           absl::StrCat("Less than 1 GiB is free for ", symptoms.disk.path(), "."),
           "Free some space, or move the data directory.");
  }
  return problems;
}

}  // namespace misa::cli

#include "cli/doctor/doctor.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "cli/doctor/compose_override.h"
#include "cli/doctor/machine.h"
#include "cli/doctor/problems.h"
#include "cli/doctor/report_text.h"
#include "cli/output/files.h"
#include "cli/up/process.h"
#include "common/console/format.h"
#include "common/device/llm_memory.h"
#include "common/device/pinning.h"
#include "common/device/sysfs.h"
#include "common/server/mesh.h"
#include "common/server/monitoring.h"

namespace misa::cli {
namespace {

constexpr absl::Duration kMeshPatience = absl::Seconds(10);

absl::StatusOr<v1::DescribeServicesResponse> AskMesh() {
  ABSL_ASSIGN_OR_RETURN(const rpc::Client gateway, ConnectThroughGateway("monitoring"));
  return gateway.Ask<v1::DescribeServicesResponse>({.deadline = absl::Now() + kMeshPatience},
                                                   v1::DescribeServicesRequest());
}

// The GPUs that have a compute driver, whether or not this process may use them.
std::vector<Gpu> Assignable(std::vector<Gpu> gpus, std::optional<Vendor> build) {
  std::erase_if(gpus, [&](const Gpu& gpu) {
    const bool other_make = build.value_or(Vendor::kNone) != Vendor::kNone && gpu.vendor != build;
    return other_make || gpu.access == GpuAccess::kMasked ||
           (gpu.render_node.empty() && gpu.uuid.empty());
  });
  return gpus;
}

absl::Status AddAssignments(absl::Span<const Gpu> gpus, v1::MachineReport& report) {
  std::vector<std::string_view> slots(kGpuServices.begin(), kGpuServices.end());
  slots.push_back(kLlmContainer);
  for (const std::string_view service : slots) {
    ABSL_ASSIGN_OR_RETURN(const DeviceSettings settings, DeviceSettings::FromEnvironment(service));
    const absl::StatusOr<std::optional<Gpu>> gpu = ChooseGpu(gpus, settings);
    v1::MachineReport::Assignment& assignment = *report.add_assignments();
    assignment.set_service(service);
    assignment.set_slot(settings.slot);
    if (!gpu.ok()) {
      v1::MachineReport::Problem& problem = *report.add_problems();
      problem.set_reason(ReasonOf(gpu.status()));
      problem.set_message(absl::StrCat(service, " cannot start: ", gpu.status().message()));
      problem.set_fix(absl::StrCat("Correct or unset ", settings.variable, "."));
    } else if (gpu->has_value() && !settings.Declines(**gpu)) {
      *assignment.mutable_gpu() = ToProto(**gpu);
    }
  }
  return absl::OkStatus();
}

// A container knows little of a GPU that it was not given, but the service that has it knows all.
void AddGpusOfServices(v1::MachineReport& report) {
  for (const v1::ServiceState& service : report.services()) {
    for (v1::Gpu& gpu : *report.mutable_gpus()) {
      if (!gpu.target().empty() || gpu.pci_address() != service.gpu().pci_address()) continue;
      const std::string access = gpu.access();
      gpu = service.gpu();
      gpu.set_access(access);
    }
  }
}

// A wrong directory must not pass for a machine with no GPU.
absl::Status CheckSysfs(const std::filesystem::path& root) {
  const std::vector<std::filesystem::path> entries = sysfs::List(root);
  const auto is_known = [](const std::filesystem::path& entry) {
    return entry.filename() == "class" || entry.filename() == "bus" ||
           entry.filename() == "topology";
  };
  if (entries.empty() || std::ranges::any_of(entries, is_known)) return absl::OkStatus();
  return InvalidArgument(
      "NOT_SYSFS",
      absl::StrCat(root.native(), " is no copy of /sys: it has neither class/ nor bus/."));
}

Symptoms Examine(const DevicePaths& paths) {
  const bool hosts_gpu_service = std::ranges::any_of(kGpuServices, Process::IsInstalled);
  return {.gpus = FindGpus(paths),
          .kfd_access = AccessTo(paths.dev / "kfd"),
          .build = hosts_gpu_service ? std::optional(Vendor::MISA_GPU_VENDOR) : std::nullopt,
          .is_deployed = !TextSetting("MISA_INGESTION_ADDRESS").empty(),
          .gfx_override = FindVariable("HSA_OVERRIDE_GFX_VERSION"),
          .rocblas_layer = TextSetting("ROCBLAS_LAYER"),
          .disk = ReadDisk(TextSetting("MISA_DATA", "misa-data"))};
}

void Complete(Symptoms symptoms, const DevicePaths& paths, v1::MachineReport& report) {
  *report.mutable_cpu() = ParseCpu(sysfs::ReadText("/proc/cpuinfo"));
  *report.mutable_memory() = ParseMemory(sysfs::ReadText("/proc/meminfo"));
  *report.mutable_disk() = symptoms.disk;
  *report.mutable_npu() = ReadNpu(paths.sysfs);
  report.set_gpu_support(NameOf(symptoms.build.value_or(Vendor::kNone)));
  for (const Gpu& gpu : symptoms.gpus) *report.add_gpus() = ToProto(gpu);
  if (const auto mesh = AskMesh(); mesh.ok()) {
    *report.mutable_services() = mesh->services();
    symptoms.services.assign(mesh->services().begin(), mesh->services().end());
  } else {
    // The usual advice is `misa up`, which runs in no container.
    const bool is_down = symptoms.is_deployed && absl::IsUnavailable(mesh.status());
    report.set_mesh_error(is_down ? "No gateway answers." : mesh.status().message());
    symptoms.mesh_status = mesh.status();
  }
  AddGpusOfServices(report);
  for (v1::MachineReport::Problem& problem : FindProblems(symptoms))
    *report.add_problems() = std::move(problem);
}

}  // namespace

absl::Status Doctor(const DoctorFlags& flags) {
  ABSL_RETURN_IF_ERROR(CheckSysfs(flags.paths.sysfs));
  Symptoms symptoms = Examine(flags.paths);
  v1::MachineReport report;
  if (symptoms.build || flags.compose) {
    ABSL_RETURN_IF_ERROR(AddAssignments(Assignable(symptoms.gpus, symptoms.build), report));
  }
  if (flags.compose) {
    if (!report.problems().empty())
      return FailedPrecondition(report.problems(0).reason(), report.problems(0).message());
    ABSL_ASSIGN_OR_RETURN(const std::string text, MakeComposeOverride(report, flags.paths.dev));
    return PrintFile(text);
  }
  symptoms.operator_chose =
      TextSetting("MISA_DEVICE") == "cpu" ||
      std::ranges::any_of(report.assignments(), &v1::MachineReport::Assignment::has_gpu);
  Complete(std::move(symptoms), flags.paths, report);
  if (flags.json) {
    ABSL_RETURN_IF_ERROR(console::PrintJson(report));
  } else {
    console::Say(ToText(report));
  }
  if (!flags.strict || report.problems().empty()) return absl::OkStatus();
  return FailedPrecondition(
      "PROBLEMS_FOUND",
      absl::StrCat("Found ", console::Count(report.problems_size(), "problem"), "."));
}

absl::Status Health(const std::string& address) {
  const std::string target =
      address.empty() ? TextSetting("MISA_ADDRESS", kDefaultGatewayAddress) : address;
  ABSL_RETURN_IF_ERROR(
      rpc::Client({"monitoring", target, "", absl::StrCat("Nothing is serving at ", target, ".")})
          .CheckHealth());
  console::Say("serving");
  return absl::OkStatus();
}

}  // namespace misa::cli

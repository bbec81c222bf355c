#include "common/console/device_check.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

#include "common/console/format.h"
#include "common/console/table.h"
#include "common/device/device_metrics.h"

namespace misa::console {
namespace {

// The faster of two runs, since the first may compile kernels.
absl::StatusOr<double> SecondsFor(const TimedWork& work, const std::string& device) {
  absl::Duration fastest = absl::InfiniteDuration();
  for (int run = 0; run < 2; ++run) {
    const absl::Time start = absl::Now();
    ABSL_RETURN_IF_ERROR(work.run(device));
    fastest = std::min(fastest, absl::Now() - start);
  }
  return absl::ToDoubleSeconds(fastest);
}

absl::Status PrintGpuMetrics(const Device& device) {
  const auto exporter = ExportDeviceMetrics(device);
  const std::string text = metrics::ToText();
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    if (line.starts_with("misa_gpu_")) Say(line);
  }
  return !device.is_gpu() || absl::StrContains(text, "misa_gpu_memory_size_bytes")
             ? absl::OkStatus()
             : absl::InternalError("The GPU's sensors cannot be read.");
}

}  // namespace

absl::Status CheckDevice(const Device& device, const ComputeLibrary& library,
                         absl::Span<const TimedWork> works) {
  const Profile& profile = device.profile();
  Say(absl::StrCat("Device: ", Describe(device), ", with the ", profile.name, " profile, because ",
                   device.reason, "."));
  ABSL_ASSIGN_OR_RETURN(const double difference,
                        CompareWithCpu(library.probe, device.name, profile.batch_cap));
  Say(absl::StrCat("Largest difference from the CPU in a batch of ", profile.batch_cap, ": ",
                   difference));

  Table table({"", "seconds on cpu", "seconds on " + device.name, "speed-up"});
  for (const TimedWork& work : works) {
    ABSL_ASSIGN_OR_RETURN(const double on_cpu, SecondsFor(work, "cpu"));
    ABSL_ASSIGN_OR_RETURN(const double on_device, SecondsFor(work, device.name));
    table.Add({work.name, Measure(on_cpu), Measure(on_device), Measure(on_cpu / on_device)});
  }
  Say(table.ToString());
  return PrintGpuMetrics(device);
}

}  // namespace misa::console

#include "services/anomaly/tools/tools.h"

#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"

#include "common/console/format.h"
#include "common/server/config.h"

// `misa` checks these and documents them.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the macro's own names.
ABSL_FLAG(std::string, study, "", "evaluate: the study's name");
ABSL_FLAG(bool, json, false, "Print JSON");
ABSL_FLAG(int, folds, 3, "evaluate: how many groups of animals");
ABSL_FLAG(int64_t, seed, 0, "The seed");
ABSL_FLAG(double, false_alerts, misa::anomaly::kDefaultFalseAlertsPerYear,
          "evaluate: false alerts per animal-year");
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

namespace misa::anomaly {
namespace {

absl::Status Run(std::string_view tool, const ComputeLibrary& library) {
  ABSL_ASSIGN_OR_RETURN(const Device device, SetUpDevice("anomaly", library));
  ABSL_ASSIGN_OR_RETURN(const int thread_count, ThreadCountSetting(device));
  const TrainingOptions options{.seed = static_cast<uint64_t>(absl::GetFlag(FLAGS_seed)),
                                .device = device.name,
                                .thread_count = thread_count,
                                .false_alerts_per_year = absl::GetFlag(FLAGS_false_alerts)};
  const bool json = absl::GetFlag(FLAGS_json);
  if (tool == "evaluate") {
    return EvaluateStudy(absl::GetFlag(FLAGS_study), options, absl::GetFlag(FLAGS_folds), json);
  }
  if (tool == "bench") return BenchMonitor(options, json);
  if (tool == "check") return CheckTraining(options, device, library);
  if (tool == "check-ranks") return CheckSharedTraining(device);
  return InvalidArgument("UNKNOWN_TOOL", "Use `misa evaluate anomaly` or `misa bench anomaly`.");
}

}  // namespace

int RunTool(int argc, char** argv, const ComputeLibrary& library) {
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  return console::Conclude(Run(words.size() == 2 ? words[1] : "", library));
}

}  // namespace misa::anomaly

#include "services/habitat/tools/tools.h"

#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"

#include "common/console/format.h"
#include "common/rpc/json.h"
#include "common/server/config.h"
#include "services/habitat/tools/bench.h"
#include "services/habitat/tools/check.h"
#include "services/habitat/tools/evaluate.h"

// `misa` checks these and documents them.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the macro's own names.
ABSL_FLAG(bool, json, false, "Print JSON");
ABSL_FLAG(int64_t, seed, 0, "The seed");
ABSL_FLAG(std::string, study, "", "evaluate: the study's name");
ABSL_FLAG(int, folds, 5, "evaluate: how many groups of animals, and of blocks");
ABSL_FLAG(std::string, settings, "{}", "evaluate: a misa.v1.HabitatSettings, as JSON");
ABSL_FLAG(std::string, directory, "", "bench: where the NCEAS data are");
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

namespace misa::habitat {
namespace {

absl::Status Run(std::string_view tool, const ComputeLibrary& library) {
  ABSL_ASSIGN_OR_RETURN(const Device device, SetUpDevice("habitat", library));
  ABSL_ASSIGN_OR_RETURN(const int thread_count, ThreadCountSetting(device));
  const FitOptions options{.seed = static_cast<uint64_t>(absl::GetFlag(FLAGS_seed)),
                           .fold_count = absl::GetFlag(FLAGS_folds),
                           .resources = {device.name, thread_count}};
  const bool json = absl::GetFlag(FLAGS_json);
  if (tool == "evaluate") {
    v1::HabitatSettings settings;
    ABSL_RETURN_IF_ERROR(rpc::FromJson(absl::GetFlag(FLAGS_settings), settings));
    return Evaluate(absl::GetFlag(FLAGS_study), settings, options, json);
  }
  if (tool == "bench") {
    return Bench(absl::GetFlag(FLAGS_directory), options.resources, options.seed, json);
  }
  if (tool == "check") return Check(device, thread_count, library);
  return InvalidArgument("UNKNOWN_TOOL", "Use `misa evaluate habitat` or `misa bench habitat`.");
}

}  // namespace

int RunTool(int argc, char** argv, const ComputeLibrary& library) {
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  return console::Conclude(Run(words.size() == 2 ? words[1] : "", library));
}

}  // namespace misa::habitat

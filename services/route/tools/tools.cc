#include "services/route/tools/tools.h"

#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"

#include "common/console/format.h"
#include "common/server/config.h"

// `misa` checks these and documents them.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the macro's own names.
ABSL_FLAG(std::string, study, "", "The study's name");
ABSL_FLAG(bool, json, false, "Print JSON");
ABSL_FLAG(int, folds, 3, "evaluate: how many groups of animals");
ABSL_FLAG(int64_t, seed, 0, "evaluate: the seed");
ABSL_FLAG(int, clients, 64, "bench: how many callers at once");
ABSL_FLAG(double, seconds, 5, "bench: how long each row is measured");
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

namespace misa::route {
namespace {

absl::Status Run(std::string_view tool, const ComputeLibrary& library) {
  ToolOptions options{.study = absl::GetFlag(FLAGS_study), .json = absl::GetFlag(FLAGS_json)};
  ABSL_ASSIGN_OR_RETURN(options.device, SetUpDevice("route", library));
  ABSL_ASSIGN_OR_RETURN(options.thread_count, ThreadCountSetting(options.device));
  if (tool == "evaluate") {
    return Evaluate(options, absl::GetFlag(FLAGS_folds), absl::GetFlag(FLAGS_seed));
  }
  if (tool == "bench") {
    return Bench(options, absl::GetFlag(FLAGS_clients), absl::GetFlag(FLAGS_seconds));
  }
  if (tool == "check") return Check(options, library);
  if (tool == "check-ranks") return CheckSharedTraining(options.device);
  return InvalidArgument("UNKNOWN_TOOL", "Use `misa evaluate route` or `misa bench route`.");
}

}  // namespace

int RunTool(int argc, char** argv, const ComputeLibrary& library) {
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  return console::Conclude(Run(words.size() == 2 ? words[1] : "", library));
}

}  // namespace misa::route

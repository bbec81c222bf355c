#include "cli/commands/tools.h"

#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

#include "cli/commands/commands.h"
#include "cli/up/demo.h"
#include "cli/up/process.h"
#include "cli/up/supervisor.h"
#include "common/base/files.h"
#include "common/base/sleep.h"
#include "common/base/stop_signal.h"
#include "common/rpc/json.h"

namespace misa::cli {
namespace {

// Imports and trains with standard output turned into standard error, which keeps --json clean.
absl::Status Prepare(Session session, const std::string& file) {
  const absl::Cleanup restore = [out = std::cout.rdbuf(std::cerr.rdbuf())] {
    std::cout.rdbuf(out);
  };
  session.flags.json = false;
  ABSL_RETURN_IF_ERROR(file.empty() ? ImportDemo(session) : Import(session, {{file}}).status());
  return Train(session, "route", {});
}

}  // namespace

absl::Status RunTool(const std::string& service, std::vector<std::string> arguments, bool json,
                     const Environment& environment, const std::stop_token& stop) {
  if (json) arguments.emplace_back("--json");
  ABSL_ASSIGN_OR_RETURN(Process tool, Process::Start(service, arguments, environment));
  while (!tool.Poll()) {
    if (!SleepUnlessStopped(absl::Milliseconds(50), stop))
      return absl::CancelledError("Interrupted.");
  }
  const Process::Exit exit = *tool.Poll();
  return exit.succeeded
             ? absl::OkStatus()
             : absl::AbortedError(absl::StrCat("misa-", service, " ", exit.description, "."));
}

absl::Status Evaluate(const Session& session, const std::string& kind, const EvaluateFlags& flags) {
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, session.FindStudy());
  std::vector<std::string> arguments = {"evaluate", "--study=" + study.name(),
                                        absl::StrCat("--folds=", flags.folds),
                                        absl::StrCat("--seed=", flags.seed)};
  if (flags.false_alerts > 0)
    arguments.push_back(absl::StrCat("--false_alerts=", flags.false_alerts));
  if (kind == "habitat") {
    ABSL_ASSIGN_OR_RETURN(const std::string settings, rpc::ToJson(flags.habitat));
    arguments.push_back("--settings=" + settings);
  }
  return RunTool(kind, std::move(arguments), session.flags.json);
}

absl::Status BenchAnomaly(const SharedFlags& shared) {
  return RunTool("anomaly", {"bench"}, shared.json);
}

absl::Status BenchRoute(const SharedFlags& shared, const BenchFlags& flags) {
  const StopSignal signal;  // So that Ctrl-C still removes the copy of the tracks.
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory data, TemporaryDirectory::Create());
  ABSL_ASSIGN_OR_RETURN(
      const std::unique_ptr<Supervisor> mesh,
      Supervisor::Start(
          {.data_directory = data.path(), .http_port = 0, .grpc_port = 0, .services = {"route"}}));
  ABSL_ASSIGN_OR_RETURN(Session session, Session::Open({.study = "bench", .json = shared.json},
                                                       mesh->grpc_address()));
  session.call.stop = signal.token();
  ABSL_RETURN_IF_ERROR(Prepare(session, flags.file));
  return RunTool("route",
                 {"bench", "--study=bench", absl::StrCat("--clients=", flags.clients),
                  absl::StrCat("--seconds=", flags.seconds)},
                 shared.json, {{"MISA_ADDRESS", mesh->grpc_address()}, {"MISA_DATA", data.path()}},
                 signal.token());
}

}  // namespace misa::cli

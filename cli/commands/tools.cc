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

namespace misa::cli {
namespace {

absl::Status RunRouteTool(std::vector<std::string> arguments, const Session& session,
                          const Environment& environment) {
  arguments.push_back("--study=" + session.flags.study);
  if (session.flags.json) arguments.emplace_back("--json");
  ABSL_ASSIGN_OR_RETURN(Process tool, Process::Start("route", arguments, environment));
  while (!tool.Poll()) {
    if (!SleepUnlessStopped(absl::Milliseconds(50), session.call.stop))
      return absl::CancelledError("Interrupted.");
  }
  const Process::Exit exit = *tool.Poll();
  return exit.succeeded ? absl::OkStatus()
                        : absl::AbortedError(absl::StrCat("misa-route ", exit.description, "."));
}

// Imports and trains with standard output turned into standard error, which keeps --json clean.
absl::Status Prepare(Session session, const std::string& file) {
  const absl::Cleanup restore = [out = std::cout.rdbuf(std::cerr.rdbuf())] {
    std::cout.rdbuf(out);
  };
  session.flags.json = false;
  ABSL_RETURN_IF_ERROR(file.empty() ? ImportDemo(session) : Import(session, {{file}}).status());
  return Train(session, {});
}

}  // namespace

absl::Status EvaluateRoute(const Session& session, const EvaluateFlags& flags) {
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, session.FindStudy());
  Session named = session;
  named.flags.study = study.name();
  return RunRouteTool(
      {"evaluate", absl::StrCat("--folds=", flags.folds), absl::StrCat("--seed=", flags.seed)},
      named, {});
}

absl::Status BenchRoute(const SharedFlags& shared, const BenchFlags& flags) {
  const StopSignal signal;  // So that Ctrl-C still removes the copy of the tracks.
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory data, TemporaryDirectory::Create());
  ABSL_ASSIGN_OR_RETURN(
      const std::unique_ptr<Supervisor> mesh,
      Supervisor::Start({.data_directory = data.path(), .http_port = 0, .grpc_port = 0}));
  ABSL_ASSIGN_OR_RETURN(Session session, Session::Open({.study = "bench", .json = shared.json},
                                                       mesh->grpc_address()));
  session.call.stop = signal.token();
  ABSL_RETURN_IF_ERROR(Prepare(session, flags.file));
  return RunRouteTool({"bench", absl::StrCat("--clients=", flags.clients),
                       absl::StrCat("--seconds=", flags.seconds)},
                      session,
                      {{"MISA_ADDRESS", mesh->grpc_address()}, {"MISA_DATA", data.path()}});
}

}  // namespace misa::cli

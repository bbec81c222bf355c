#include "cli/commands/story_evaluation.h"

#include <stop_token>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "cli/commands/tools.h"
#include "cli/up/llama_server.h"
#include "cli/up/process.h"
#include "common/base/files.h"
#include "common/base/stop_signal.h"

namespace misa::cli {
namespace {

absl::Status EvaluateWithOwnServer(const std::string& llm, std::vector<std::string> arguments,
                                   bool json) {
  const StopSignal signal;  // So that Ctrl-C still removes the socket's folder.
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory sockets, TemporaryDirectory::Create());
  ABSL_ASSIGN_OR_RETURN(const std::vector<LlamaServer> servers,
                        PlanLlamaServers({.llm = llm, .embedding = "none"}, sockets.path()));
  const LlamaServer& server = servers.front();
  ABSL_ASSIGN_OR_RETURN(Process process, Process::StartCommand(server.command, server.environment));
  ABSL_RETURN_IF_ERROR(server.WaitUntilLoaded(process, signal.token()));
  return RunTool("story", std::move(arguments), json, server.story_environment, signal.token());
}

}  // namespace

absl::Status EvaluateStories(const SharedFlags& shared, const StoryEvaluationFlags& flags) {
  const bool serves = !flags.llm.empty() && flags.llm != "none";
  if ((serves || !flags.writers.empty()) && shared.study.empty() && flags.sheets.empty()) {
    return InvalidArgument("STUDY_REQUIRED",
                           "A writer needs facts to write from. Give --study NAME, or files that "
                           "`misa story facts --json` wrote.");
  }
  std::vector<std::string> arguments = {"evaluate",
                                        "--study=" + shared.study,
                                        absl::StrCat("--stories=", flags.story_count),
                                        "--audience=" + flags.audience,
                                        "--writers=" + absl::StrJoin(flags.writers, ","),
                                        absl::StrCat("--seed=", flags.seed)};
  arguments.insert(arguments.end(), flags.sheets.begin(), flags.sheets.end());
  return serves ? EvaluateWithOwnServer(flags.llm, std::move(arguments), shared.json)
                : RunTool("story", std::move(arguments), shared.json);
}

}  // namespace misa::cli

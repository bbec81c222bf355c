#include "common/process/child.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/settings.h"

namespace misa {
namespace {

// Ends with a null.
std::vector<char*> ToPointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

absl::StatusOr<ChildProcess> ChildProcess::Start(const std::filesystem::path& program,
                                                 std::vector<std::string> arguments, int input,
                                                 int output) {
  return StartWith({"LD_LIBRARY_PATH=" + TextSetting("LD_LIBRARY_PATH")}, program,
                   std::move(arguments), input, output);
}

absl::StatusOr<ChildProcess> ChildProcess::StartWith(std::vector<std::string> environment,
                                                     const std::filesystem::path& program,
                                                     std::vector<std::string> arguments, int input,
                                                     int output) {
  arguments.insert(arguments.begin(), program);
  const std::vector<char*> words = ToPointers(arguments);
  const std::vector<char*> variables = ToPointers(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  pid_t id = 0;
  const int error =
      posix_spawn(&id, program.c_str(), &actions, nullptr, words.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return ChildProcess(id);
  return absl::InternalError(
      absl::ErrnoToStatus(error, "Cannot start " + program.native()).message());
}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept : id_(std::exchange(other.id_, 0)) {}

ChildProcess::~ChildProcess() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

absl::StatusOr<int> ChildProcess::Wait(absl::FunctionRef<absl::Status()> check) {
  while (true) {
    if (const std::optional<int> status = Poll()) return *status;
    ABSL_RETURN_IF_ERROR(check());
    absl::SleepFor(absl::Milliseconds(2));
  }
}

std::optional<int> ChildProcess::Poll() {
  int status = 0;
  if (waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
  id_ = 0;
  return status;
}

}  // namespace misa

#include "cli/up/process.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/installation.h"

namespace misa::cli {
namespace {

std::vector<std::string> Assignments(const Environment& environment) {
  std::vector<std::string> assignments;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string assignment = *entry;
    if (!environment.contains(assignment.substr(0, assignment.find('=')))) {
      assignments.push_back(assignment);
    }
  }
  for (const auto& [name, value] : environment)
    assignments.push_back(absl::StrCat(name, "=", value));
  return assignments;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

// Runs in a fork of a threaded process, and so may only make system calls.
[[noreturn]] void BecomeChild(pid_t parent, char* const* arguments, char* const* environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);  // It died before the line above took effect.
  setsid();
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  execve(arguments[0], arguments, environment);
  _exit(127);
}

std::string ExecutableOf(std::string_view service) {
  return ProgramDirectory() / absl::StrCat("misa-", service);
}

}  // namespace

bool Process::IsInstalled(std::string_view service) {
  return access(ExecutableOf(service).c_str(), X_OK) == 0;
}

absl::StatusOr<Process> Process::Start(std::string_view service,
                                       const std::vector<std::string>& arguments,
                                       const Environment& environment) {
  const std::string path = ExecutableOf(service);
  if (!IsInstalled(service)) {
    return FailedPrecondition("SERVICE_NOT_INSTALLED",
                              absl::StrCat("The ", service, " service is not installed at ", path,
                                           ". Under Compose, evaluate with `docker compose exec ",
                                           service, " misa evaluate ", service,
                                           "`. The commands that start a mesh do not run there."));
  }
  std::vector<std::string> words = {path};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return StartCommand(std::move(words), environment);
}

absl::StatusOr<Process> Process::StartCommand(std::vector<std::string> command,
                                              const Environment& environment) {
  std::vector<std::string> assignments = Assignments(environment);
  const std::vector<char*> argument_pointers = Pointers(command);
  const std::vector<char*> environment_pointers = Pointers(assignments);

  const pid_t parent = getpid();
  const pid_t id = fork();
  if (id < 0) return absl::ErrnoToStatus(errno, absl::StrCat("Cannot start ", command.front()));
  if (id == 0) BecomeChild(parent, argument_pointers.data(), environment_pointers.data());
  return Process(id);
}

Process::Process(Process&& other) noexcept
    : id_(std::exchange(other.id_, 0)), exit_(std::move(other.exit_)) {}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::Terminate() const {
  if (id_ != 0) kill(id_, SIGTERM);
}

std::optional<Process::Exit> Process::Poll() {
  if (int status = 0; id_ != 0 && waitpid(id_, &status, WNOHANG) == id_) {
    id_ = 0;
    exit_ = Exit{status == 0, WIFSIGNALED(status)
                                  ? absl::StrCat("was killed by signal ", WTERMSIG(status))
                                  : absl::StrCat("exited with code ", WEXITSTATUS(status))};
  }
  return exit_;
}

}  // namespace misa::cli

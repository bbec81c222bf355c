#ifndef MISA_CLI_UP_PROCESS_H_
#define MISA_CLI_UP_PROCESS_H_

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"

namespace misa::cli {

// Variables to set on top of this process's own. An empty value counts as unset.
using Environment = std::map<std::string, std::string>;

// A program, run as a child. It is killed when this object is destroyed, and when the thread that
// started it ends in any way, so it is never left behind. Not thread-safe.
class Process {
 public:
  struct Exit {
    bool succeeded = false;
    std::string description;  // "exited with code 1" or "was killed by signal 9".
  };

  static bool IsInstalled(std::string_view service);

  // Runs misa-SERVICE from this executable's directory. It gets a session of its own, so that
  // Ctrl-C reaches only its parent.
  static absl::StatusOr<Process> Start(std::string_view service,
                                       const std::vector<std::string>& arguments,
                                       const Environment& environment);

  // Likewise for any program, whose path is the command's first word.
  static absl::StatusOr<Process> StartCommand(std::vector<std::string> command,
                                              const Environment& environment);

  Process(Process&& other) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  // Asks it to drain and exit.
  void Terminate() const;

  // Nothing while it runs.
  std::optional<Exit> Poll();

 private:
  explicit Process(pid_t id) : id_(id) {}

  pid_t id_;  // 0 once it has been reaped.
  std::optional<Exit> exit_;
};

}  // namespace misa::cli

#endif  // MISA_CLI_UP_PROCESS_H_

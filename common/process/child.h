#ifndef MISA_COMMON_PROCESS_CHILD_H_
#define MISA_COMMON_PROCESS_CHILD_H_

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"

namespace misa {

// A program that does one job for a service. It is killed if it still runs when this is destroyed.
class ChildProcess {
 public:
  // Of this process's environment, which holds secrets, the child gets only where libraries are.
  // `input` and `output` become its standard input and output, unless they are negative.
  static absl::StatusOr<ChildProcess> Start(const std::filesystem::path& program,
                                            std::vector<std::string> arguments, int input = -1,
                                            int output = -1);

  // The same with a whole `environment`, as "NAME=value".
  static absl::StatusOr<ChildProcess> StartWith(std::vector<std::string> environment,
                                                const std::filesystem::path& program,
                                                std::vector<std::string> arguments, int input = -1,
                                                int output = -1);

  ChildProcess(ChildProcess&& other) noexcept;
  ChildProcess& operator=(ChildProcess&&) = delete;
  ~ChildProcess();

  // Gives the status as waitpid() does, or the first error from `check`, which is asked many times
  // a second. Call it once.
  absl::StatusOr<int> Wait(absl::FunctionRef<absl::Status()> check);

  // Gives that status if it has ended, and must not be called again after that.
  std::optional<int> Poll();

 private:
  explicit ChildProcess(pid_t id) : id_(id) {}

  pid_t id_;  // 0 once it has ended.
};

}  // namespace misa

#endif  // MISA_COMMON_PROCESS_CHILD_H_

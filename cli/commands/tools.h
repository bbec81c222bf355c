#ifndef MISA_CLI_COMMANDS_TOOLS_H_
#define MISA_CLI_COMMANDS_TOOLS_H_

#include <stop_token>
#include <string>
#include <vector>

#include "cli/up/process.h"
#include "common/base/status.h"

namespace misa::cli {

// Runs a tool in a service's own executable, which has the heavy libraries, and waits for it.
absl::Status RunTool(const std::string& service, std::vector<std::string> arguments, bool json,
                     const Environment& environment = {}, const std::stop_token& stop = {});

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_TOOLS_H_

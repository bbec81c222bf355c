#include "cli/flags/command_line.h"

namespace misa::cli {

void AddMemoryCommands(CommandLine& /*cli*/) {}

}  // namespace misa::cli

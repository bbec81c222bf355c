#include "cli/flags/command_line.h"

namespace misa::cli {

void AddHabitatCommands(CommandLine& /*cli*/) {}

}  // namespace misa::cli

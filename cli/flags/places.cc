#include "cli/flags/command_line.h"

namespace misa::cli {

void AddPlaceCommands(CommandLine& cli) { cli.Group("field", "Work with no network"); }

}  // namespace misa::cli

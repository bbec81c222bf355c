#include "cli/flags/command_line.h"

namespace misa::cli {

void AddLayerCommands(CommandLine& /*cli*/) {}

}  // namespace misa::cli

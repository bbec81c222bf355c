// What `misa evaluate habitat` and `misa bench habitat` run, and the check of a GPU.

#ifndef MISA_SERVICES_HABITAT_TOOLS_TOOLS_H_
#define MISA_SERVICES_HABITAT_TOOLS_TOOLS_H_

#include "common/device/device.h"

namespace misa::habitat {

// Runs the tool that the arguments name, and returns the process's exit code.
int RunTool(int argc, char** argv, const ComputeLibrary& library);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_TOOLS_TOOLS_H_

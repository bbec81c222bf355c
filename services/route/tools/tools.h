// What `misa evaluate route` and `misa bench route` run. They are in this executable because they
// need Torch, and they reach their data through the gateway like any client.

#ifndef MISA_SERVICES_ROUTE_TOOLS_TOOLS_H_
#define MISA_SERVICES_ROUTE_TOOLS_TOOLS_H_

#include <cstdint>
#include <string>

#include "common/base/status.h"
#include "common/device/device.h"

namespace misa::route {

struct ToolOptions {
  std::string study;
  Device device;
  int thread_count = 1;
  bool json = false;
};

// Cross-validates training on each taxon of the study, and prints the scores. Stores nothing.
absl::Status Evaluate(const ToolOptions& options, int fold_count, uint64_t seed);

// Compares forecasts through the mesh with the same model called in this process, and prints the
// speeds. It reads the serving model from MISA_DATA.
absl::Status Bench(const ToolOptions& options, int client_count, double seconds);

// Trains and forecasts on simulated tracks, on the device and on the CPU, and prints how the
// results and speeds compare. It needs no mesh. scripts/check-gpu-host.sh runs it.
absl::Status Check(const ToolOptions& options, const ComputeLibrary& library);

// Compares the gradients of ranks with those of one process. Check() ends with this.
absl::Status CheckSharedTraining(const Device& device);

// Runs the tool that the command line names, and returns the exit code.
int RunTool(int argc, char** argv, const ComputeLibrary& library);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_TOOLS_TOOLS_H_

// The tools that `misa evaluate` and `misa bench` run in this executable.

#ifndef MISA_SERVICES_MEMORY_TOOLS_TOOLS_H_
#define MISA_SERVICES_MEMORY_TOOLS_TOOLS_H_

#include <cstdint>
#include <string>

#include "common/base/status.h"
#include "common/device/device.h"

namespace misa::memory {

struct ToolOptions {
  Device device;
  int thread_count = 1;
  uint64_t seed = 0;
  bool json = false;
};

// Stores up to `vector_count` vectors of a study's tracks in a store of its own, and prints how
// well those of held-out animals recall their nearest. An empty `study` stands for all. It reads
// through the gateway.
absl::Status Evaluate(const ToolOptions& options, const std::string& study, int vector_count);

// Fills a store of its own with random vectors, and prints how fast it recalls. It needs no mesh.
absl::Status BenchRecall(const ToolOptions& options, int memory_count, int dimension_count);

// Runs the tool that the command line names, and returns the exit code.
int RunTool(int argc, char** argv, const ComputeLibrary& library);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_TOOLS_TOOLS_H_

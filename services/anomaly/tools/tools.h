// What `misa evaluate anomaly` and `misa bench anomaly` run. They are in this executable because
// they need Torch.

#ifndef MISA_SERVICES_ANOMALY_TOOLS_TOOLS_H_
#define MISA_SERVICES_ANOMALY_TOOLS_TOOLS_H_

namespace misa::anomaly {

// Runs the tool that the command line names, and returns the exit code:
//   evaluate --study=NAME [--folds=N] [--seed=N] [--false-alerts=X] [--json]
//   bench [--json]
// The first reads the study through the gateway. The second simulates tracks, and needs no server.
int RunTool(int argc, char** argv);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_TOOLS_TOOLS_H_

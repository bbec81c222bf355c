// What `misa evaluate anomaly` and `misa bench anomaly` run. They are in this executable because
// they need Torch.

#ifndef MISA_SERVICES_ANOMALY_TOOLS_TOOLS_H_
#define MISA_SERVICES_ANOMALY_TOOLS_TOOLS_H_

#include <string_view>

#include "common/base/status.h"
#include "common/device/device.h"
#include "services/anomaly/model/training.h"

namespace misa::anomaly {

// Cross-validates training on each taxon of the study, and prints the scores. Stores nothing.
absl::Status EvaluateStudy(std::string_view study, const TrainingOptions& options, int fold_count,
                           bool json);

// Times the check of a new fix on a one-month and on a five-year track, and prints both.
absl::Status BenchMonitor(const TrainingOptions& options, bool json);

// Compares the device with the CPU: its outputs, its gradients, and the model that it trains.
absl::Status CheckTraining(const TrainingOptions& options, const Device& device,
                           const ComputeLibrary& library);

// Compares the gradients of ranks with those of one process. CheckTraining() ends with this.
absl::Status CheckSharedTraining(const Device& device);

// Runs the tool that the command line names, and returns the exit code:
//   evaluate --study=NAME [--folds=N] [--seed=N] [--false_alerts=X] [--json]
//   bench [--json]
//   check
//   check-ranks
// The first reads the study through the gateway. The others simulate tracks, and need no server.
int RunTool(int argc, char** argv, const ComputeLibrary& library);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_TOOLS_TOOLS_H_

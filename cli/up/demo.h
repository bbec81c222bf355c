#ifndef MISA_CLI_UP_DEMO_H_
#define MISA_CLI_UP_DEMO_H_

#include "cli/session.h"
#include "common/base/status.h"
#include "common/track/simulator.h"

namespace misa::cli {

// Imports simulated birds into the session's study, and marks that as simulated.
absl::Status ImportDemo(const Session& session, const SimulationOptions& options = {});

// Gives that study simulated layers of its own, without a word. They suit the default birds.
absl::Status AddDemoLayers(const Session& session);

}  // namespace misa::cli

#endif  // MISA_CLI_UP_DEMO_H_

#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_SANDBOX_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_SANDBOX_H_

#include "absl/types/span.h"

#include "common/base/status.h"

namespace misa::habitat {

// From here on the process can compute, and write to the `kept` descriptors. It cannot open, list
// or remove a file, make a socket, start a program or send a signal, and its memory and its files'
// size are bounded. Its other descriptors are closed. Call it while there is only one thread.
absl::Status EnterSandbox(absl::Span<const int> kept);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_SANDBOX_H_

#ifndef MISA_COMMON_PROCESS_SANDBOX_H_
#define MISA_COMMON_PROCESS_SANDBOX_H_

#include <cstdint>

#include "absl/types/span.h"

#include "common/base/status.h"

namespace misa {

// From here on the process can compute, and use the `kept` descriptors. It cannot open, list or
// remove a file, make a socket, start a program or send a signal, and its memory and its files'
// size are bounded. Files that it has mapped to read do not count as memory. Its other descriptors
// are closed. Call it while there is only one thread.
absl::Status EnterSandbox(absl::Span<const int> kept, uint64_t max_memory_bytes);

}  // namespace misa

#endif  // MISA_COMMON_PROCESS_SANDBOX_H_

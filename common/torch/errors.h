#ifndef MISA_COMMON_TORCH_ERRORS_H_
#define MISA_COMMON_TORCH_ERRORS_H_

#include <exception>
#include <string_view>
#include <type_traits>

#include "common/base/status.h"

namespace misa {

// What Torch threw, as a status. Running out of memory gives OutOfDeviceMemory().
absl::Status TorchError(const std::exception& error, std::string_view device);

// Runs `work`, which returns a Status or a StatusOr, and turns what it throws into a status.
template <typename Work>
std::invoke_result_t<Work> CatchTorchErrors(std::string_view device, const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    return TorchError(error, device);
  }
}

}  // namespace misa

#endif  // MISA_COMMON_TORCH_ERRORS_H_

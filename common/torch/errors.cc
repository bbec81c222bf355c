#include "common/torch/errors.h"

#include <c10/util/Exception.h>

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "common/device/batch_limit.h"

namespace misa {
namespace {

// Only Torch's own allocator throws OutOfMemoryError. The runtimes, BLAS and MIOpen say it so.
constexpr auto kOutOfMemoryWords =
    std::to_array<std::string_view>({"out of memory", "ALLOC_FAILED", "AllocFailed"});

}  // namespace

absl::Status TorchError(const std::exception& error, std::string_view device) {
  const auto* torch_error = dynamic_cast<const c10::Error*>(&error);
  const std::string_view message =
      torch_error != nullptr ? torch_error->what_without_backtrace() : error.what();
  if (dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr ||
      std::ranges::any_of(kOutOfMemoryWords, [&](std::string_view words) {
        return absl::StrContains(message, words);
      })) {
    return OutOfDeviceMemory(message);
  }
  return Error(absl::StatusCode::kInternal, "TORCH_FAILED",
               absl::StrCat("Torch failed on device \"", device, "\": ", message));
}

}  // namespace misa

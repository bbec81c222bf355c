#ifndef MISA_COMMON_BASE_PROGRESS_H_
#define MISA_COMMON_BASE_PROGRESS_H_

#include <functional>
#include <string_view>

#include "absl/status/status.h"

namespace misa {

// How long work reports where it is: `fraction` runs from 0 to 1, and `stage` is a few words for a
// progress bar. Cheap, and safe to call from any thread. An error means that the work is no longer
// wanted, and the worker must return that error soon.
using Progress = std::function<absl::Status(double fraction, std::string_view stage)>;

// A Progress for work that nobody watches.
inline absl::Status IgnoreProgress(double /*fraction*/, std::string_view /*stage*/) {
  return absl::OkStatus();
}

}  // namespace misa

#endif  // MISA_COMMON_BASE_PROGRESS_H_

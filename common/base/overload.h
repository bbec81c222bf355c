#ifndef MISA_COMMON_BASE_OVERLOAD_H_
#define MISA_COMMON_BASE_OVERLOAD_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

#include "common/base/metrics.h"
#include "common/base/status.h"

namespace misa {

inline constexpr std::string_view kOverloadedReason = "OVERLOADED";

// Counts one refusal by the named limit.
inline void CountOverload(const std::string& limit) {
  metrics::Counter("misa_overloaded_total", "Refusals for want of room.", {{"limit", limit}})
      .Increment();
}

// Counts and returns the refusal of work for which there is no room. Its code is UNAVAILABLE, so
// that jobs and followers wait and try again, as for a service that is away.
inline absl::Status Overloaded(const std::string& limit, std::string_view cause) {
  CountOverload(limit);
  return Error(absl::StatusCode::kUnavailable, kOverloadedReason,
               absl::StrCat("The server is busy: ", cause, ". Try again in a second."));
}

}  // namespace misa

#endif  // MISA_COMMON_BASE_OVERLOAD_H_

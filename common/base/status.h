// Errors that a program can tell apart and a person can act on.

#ifndef MISA_COMMON_BASE_STATUS_H_
#define MISA_COMMON_BASE_STATUS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"         // IWYU pragma: export
#include "absl/status/status_macros.h"  // IWYU pragma: export
#include "absl/status/statusor.h"       // IWYU pragma: export

namespace misa {

// Returns an error with a machine-readable `reason` in UPPER_SNAKE_CASE. Reasons reach clients and
// are part of the API. `message` names the cause and the next step. It may be logged only if it
// holds no coordinates, so the server logs the messages of internal errors alone.
absl::Status Error(absl::StatusCode code, std::string_view reason, std::string_view message);

// The request is wrong whatever the server's state.
absl::Status InvalidArgument(std::string_view reason, std::string_view message);

// The request names something that does not exist.
absl::Status NotFound(std::string_view reason, std::string_view message);

// The request will work once the caller has changed something else.
absl::Status FailedPrecondition(std::string_view reason, std::string_view message);

// The reason given to Error(), or else the name of the status code.
std::string ReasonOf(const absl::Status& status);

}  // namespace misa

#endif  // MISA_COMMON_BASE_STATUS_H_

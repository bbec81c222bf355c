// Holds the requests about memories to their limits. An error names the field at fault.

#ifndef MISA_SERVICES_MEMORY_REQUESTS_H_
#define MISA_SERVICES_MEMORY_REQUESTS_H_

#include <string>
#include <string_view>

#include "common/base/status.h"
#include "misa/v1/memory.pb.h"

namespace misa::memory {

absl::Status Validate(const v1::StoreMemoriesRequest& request);
absl::Status Validate(const v1::RecallMemoriesRequest& request);
absl::Status Validate(const v1::ForgetMemoriesRequest& request);
absl::Status Validate(const v1::ListMemoriesRequest& request);

// A page's token stands for the last name or key of the page before it.
std::string ToPageToken(std::string_view last);
absl::StatusOr<std::string> ReadPageToken(std::string_view token);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_REQUESTS_H_

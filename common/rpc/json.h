// Messages as JSON, with the protos' own snake_case names.

#ifndef MISA_COMMON_RPC_JSON_H_
#define MISA_COMMON_RPC_JSON_H_

#include <string>
#include <string_view>

#include "google/protobuf/message.h"

#include "common/base/status.h"

namespace misa::rpc {

enum class Layout { kOneLine, kIndented };

// Fields that hold their default are written too, and 64-bit integers as numbers where they fit.
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message,
                                   Layout layout = Layout::kOneLine);

// An unknown field is an error, so that a misspelt one is not silently ignored.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_JSON_H_

#include "common/rpc/stream.h"

#include "absl/strings/str_cat.h"

namespace misa::rpc {

absl::Status Parse(std::string_view bytes, google::protobuf::Message& message) {
  if (message.ParseFromString(bytes)) return absl::OkStatus();
  return InvalidArgument("MALFORMED_MESSAGE",
                         absl::StrCat("The bytes are not a ", message.GetTypeName(),
                                      ", or some text in it is not UTF-8."));
}

}  // namespace misa::rpc

#include "common/rpc/json.h"

#include "absl/strings/ascii.h"
#include "google/protobuf/json/json.h"

namespace misa::rpc {

absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message, Layout layout) {
  std::string json;
  ABSL_RETURN_IF_ERROR(
      google::protobuf::json::MessageToJsonString(message, &json,
                                                  {.add_whitespace = layout == Layout::kIndented,
                                                   .always_print_fields_with_no_presence = true,
                                                   .preserve_proto_field_names = true,
                                                   .unquote_int64_if_possible = true}));
  absl::StripTrailingAsciiWhitespace(&json);
  return json;
}

absl::Status FromJson(std::string_view json, google::protobuf::Message& message) {
  absl::Status status = google::protobuf::json::JsonStringToMessage(json, &message);
  if (status.ok()) return status;
  std::string cause(status.message());
  absl::RemoveExtraAsciiWhitespace(&cause);  // Protobuf pads its messages at random.
  return InvalidArgument("INVALID_JSON", cause);
}

}  // namespace misa::rpc

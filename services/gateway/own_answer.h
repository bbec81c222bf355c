#ifndef MISA_SERVICES_GATEWAY_OWN_ANSWER_H_
#define MISA_SERVICES_GATEWAY_OWN_ANSWER_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "common/base/status.h"
#include "common/rpc/client.h"

namespace misa::gateway {

// A unary call that the gateway answers itself, in the shape of one to a backend.
class OwnAnswer final : public rpc::ClientStream {
 public:
  // `answer` takes a Request, and returns a StatusOr of the response.
  template <typename Request, typename Answer>
  static std::unique_ptr<rpc::ClientStream> Of(Answer answer) {
    return std::make_unique<OwnAnswer>(
        [answer = std::move(answer)](std::string_view bytes) -> absl::StatusOr<std::string> {
          Request request;
          ABSL_RETURN_IF_ERROR(rpc::Parse(bytes, request));
          ABSL_ASSIGN_OR_RETURN(const auto response, answer(request));
          return response.SerializeAsString();
        });
  }

  explicit OwnAnswer(std::function<absl::StatusOr<std::string>(std::string_view)> answer)
      : answer_(std::move(answer)) {}

  absl::Status Write(std::string /*message*/) override {
    return absl::InternalError("A unary call takes its request in CloseWrites().");
  }

  void CloseWrites(std::optional<std::string> last) override {
    absl::StatusOr<std::string> response = answer_(last.value_or(""));
    status_ = response.status();
    if (response.ok()) response_ = *std::move(response);
  }

  std::optional<std::string> Read() override { return std::exchange(response_, std::nullopt); }
  absl::Status Finish() override { return status_; }

 private:
  const std::function<absl::StatusOr<std::string>(std::string_view)> answer_;
  std::optional<std::string> response_;
  absl::Status status_;
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_OWN_ANSWER_H_

// What the clients share: posting JSON with retries, and errors that are safe to show and to log.

#ifndef MISA_SERVICES_STORY_LLM_ENDPOINT_H_
#define MISA_SERVICES_STORY_LLM_ENDPOINT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "nlohmann/json.hpp"

#include "common/base/status.h"
#include "common/net/http.h"
#include "common/rpc/call.h"
#include "services/story/llm/chat.h"
#include "services/story/llm/model_server.h"

namespace misa::story {

// A server writes a schema's properties in the order in which it got them.
using WireJson = nlohmann::ordered_json;

// One path of a model's server. Thread-safe.
class JsonEndpoint {
 public:
  // How metrics and errors speak of a server. The texts must outlive the endpoint.
  struct Names {
    std::string_view label;
    std::string_view server;  // It begins a sentence.
    std::string_view url_setting;
    std::string_view key_setting;
    std::string_view setting_prefix;  // Of the other settings.
  };

  struct Answer {
    WireJson body;
    absl::Duration duration;  // Of the attempt that succeeded.
  };

  // `path` is what follows "/v1". Fails if the server's URL is none.
  static absl::StatusOr<JsonEndpoint> Create(const ModelServer& server, const Names& names,
                                             std::string_view path,
                                             std::vector<std::string> headers);

  // Fails with OUT_OF_RANGE if the input is too long for the model. An error never quotes the
  // server, whose words may repeat the key or the prompt.
  absl::StatusOr<Answer> Post(const rpc::Call& call, const WireJson& body) const;

  // For an answer that is JSON, but not what the API promises.
  absl::Status Misshapen() const;

 private:
  JsonEndpoint(const Names& names, net::HttpRequest request, int retry_count)
      : names_(names), request_(std::move(request)), retry_count_(retry_count) {}

  absl::Status Explain(const net::HttpReply& failed) const;

  Names names_;
  net::HttpRequest request_;  // Without a body.
  int retry_count_;
};

// The value at a JSON pointer, such as "/usage/input_tokens". Null, "" or 0 if there is no such.
const WireJson& ValueAt(const WireJson& json, const char* pointer);
std::string TextAt(const WireJson& json, const char* pointer);
int CountAt(const WireJson& json, const char* pointer);

// The request's schema, or null if it has none.
absl::StatusOr<WireJson> SchemaOf(const ChatRequest& request);

// The user's and the assistant's messages, which both APIs spell alike.
WireJson TurnsOf(const ChatRequest& request);

enum class ReplyEnd { kWhole, kCutShort, kRefused };

// Returns the reply if it keeps the promises of ChatReply, and otherwise the error for it.
absl::StatusOr<ChatReply> AcceptReply(ChatReply reply, ReplyEnd end, const ChatRequest& request);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_LLM_ENDPOINT_H_

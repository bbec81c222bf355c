// One HTTP exchange that ends as soon as nobody waits for it.

#ifndef MISA_SERVICES_STORY_LLM_HTTP_H_
#define MISA_SERVICES_STORY_LLM_HTTP_H_

#include <map>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/rpc/call.h"

namespace misa::story {

struct HttpRequest {
  std::string url;
  std::string socket_path;           // If set, it takes the place of the URL's host.
  std::vector<std::string> headers;  // "Name: value".
  std::string body;
  absl::Duration timeout;
};

struct HttpReply {
  int code = 0;                                // 0 unless a whole reply came.
  std::string failure;                         // Why none did. It holds no address.
  bool timed_out = false;                      // Whether that was the reason.
  std::map<std::string, std::string> headers;  // Their names are in lower case.
  std::string body;
};

// Follows no redirect, and uses a proxy only for HTTPS to another machine. Fails only when `call`
// is cancelled, is past its deadline or drains.
absl::StatusOr<HttpReply> HttpPost(const rpc::Call& call, const HttpRequest& request);

// Sleeps, or fails as HttpPost() does.
absl::Status SleepDuring(const rpc::Call& call, absl::Duration duration);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_LLM_HTTP_H_

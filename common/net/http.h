// One HTTP exchange that ends as soon as nobody waits for it.

#ifndef MISA_COMMON_NET_HTTP_H_
#define MISA_COMMON_NET_HTTP_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/rpc/call.h"

namespace misa::net {

struct HttpRequest {
  std::string url;
  std::string socket_path;           // If set, it takes the place of the URL's host.
  std::vector<std::string> headers;  // "Name: value".
  std::string body;                  // For a POST.
  absl::Duration timeout;            // For the whole exchange. Zero is none.
  absl::Duration connect_timeout = absl::Seconds(5);
  absl::Duration silence_timeout;  // For a server that stops sending. Zero is none.
};

struct HttpReply {
  // Empty if there is none. `name` is in lower case.
  std::string Header(const std::string& name) const;

  // What the header Retry-After asks for. Zero or less if it asks for nothing.
  absl::Duration RetryAfter(absl::Time now) const;

  int code = 0;                                // 0 unless a whole reply came.
  std::string failure;                         // Why none did. It holds no address.
  bool timed_out = false;                      // Whether that was the reason.
  std::map<std::string, std::string> headers;  // Their names are in lower case.
  std::vector<std::string> cookies;            // "name=value".
  // Whether the protocol marks the body's end. If not, a cut looks like the end.
  bool end_is_marked = false;
  std::string body;
};

// Follows no redirect, and uses a proxy only for HTTPS to another machine. Fails only when `call`
// is cancelled, is past its deadline or drains.
absl::StatusOr<HttpReply> HttpPost(const rpc::Call& call, const HttpRequest& request);

// Takes the next piece of a body. `head` is the reply so far.
using BodySink = std::function<absl::Status(const HttpReply& head, std::string_view piece)>;

// Like HttpPost(), but the body, of any size, goes to `sink`. It also fails with the sink's error.
absl::StatusOr<HttpReply> HttpGet(const rpc::Call& call, const HttpRequest& request,
                                  const BodySink& sink);

// Sleeps, or fails as HttpPost() does.
absl::Status SleepDuring(const rpc::Call& call, absl::Duration duration);

}  // namespace misa::net

#endif  // MISA_COMMON_NET_HTTP_H_

#ifndef MISA_COMMON_RPC_CALL_H_
#define MISA_COMMON_RPC_CALL_H_

#include <functional>
#include <stop_token>
#include <string>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/track/view.h"

namespace grpc {
class ServerContext;
}

namespace misa::rpc {

// The headers that carry a Call between processes. They are the same in gRPC and HTTP.
inline constexpr char kRequestIdHeader[] = "x-request-id";
inline constexpr char kAsOfHeader[] = "misa-as-of-time";
inline constexpr char kPrecisionHeader[] = "misa-precision";
inline constexpr char kAuthorizationHeader[] = "authorization";
inline constexpr char kReasonHeader[] = "misa-reason";

// No message in either direction may be larger.
inline constexpr int kMaxMessageBytes = 64 << 20;

// What travels with a request through the mesh. Pass a handler's Call to a Channel, and the callee
// gets the same id, view and deadline, and is cancelled with it. It must not outlive the handler.
struct Call {
  std::string request_id;
  View view;
  absl::Time deadline = absl::InfiniteFuture();

  // Requested when the process begins to drain. A handler that would never end by itself must then
  // return UNAVAILABLE. The others carry on.
  std::stop_token draining;

  // For calls that a background thread makes: requesting a stop cancels them.
  std::stop_token stop;

  // Whether the caller has gone. Unset where there is no telling.
  std::function<bool()> caller_left;

  // The gRPC call that is being served, if any.
  const grpc::ServerContext* server_context = nullptr;

  // An error once nobody waits for the answer. Cheap, and safe to call from any thread.
  absl::Status Check() const;
};

// Returns a header's value, or an empty string.
using HeaderLookup = std::function<std::string(const char* name)>;

// The caller's request id if it is fit for a log, and otherwise a new one.
std::string ReadRequestId(const HeaderLookup& header);

absl::StatusOr<View> ReadView(const HeaderLookup& header);

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_CALL_H_

// The one way in. gRPC and HTTP both hand their calls to it, and it refuses what nothing allows.

#ifndef MISA_SERVICES_GATEWAY_DOOR_H_
#define MISA_SERVICES_GATEWAY_DOOR_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/rpc/call_limits.h"
#include "common/rpc/client.h"
#include "services/gateway/access/arrival.h"
#include "services/gateway/access/caller.h"
#include "services/gateway/access/open_calls.h"
#include "services/gateway/access/policy.h"
#include "services/gateway/access/token_store.h"
#include "services/gateway/access/withdrawals.h"
#include "services/gateway/backends.h"
#include "services/gateway/public/public_side.h"

namespace misa::gateway {

// Whoever shows this token is the public, even where they would otherwise be the owner.
inline constexpr char kAnonymousToken[] = "anonymous";

// A call on its way through the door. Each request is judged before any service sees it, and
// Finish() gives the refusal.
class Passage : public rpc::ClientStream {
 public:
  // So that a larger request need not be read.
  virtual size_t max_request_bytes() const = 0;

  // Whether it is a public call that has outlasted its time. Its client must then be dropped, or
  // one that stalls would keep a place of the public's for good. Safe to call from any thread.
  virtual bool IsOverdue() const = 0;
};

// Thread-safe.
class Door {
 public:
  // Reads its settings, and keeps the tokens in `home`. `backends` must outlive it.
  static absl::StatusOr<std::unique_ptr<Door>> Create(const storage::Home& home,
                                                      const Backends& backends);

  // Every method that Start() serves: the backends' and AccessService's.
  static std::vector<const rpc::Method*> Methods();

  // Fails at once if the caller is refused whatever they ask, or with OVERLOADED if there is no
  // room for the call. The door must outlive the passage.
  absl::StatusOr<std::unique_ptr<Passage>> Start(const Arrival& arrival, const rpc::Call& call,
                                                 const rpc::Method& method);

  // For what the gateway says of the whole server, such as its metrics.
  absl::Status RequireInAllStudies(const Arrival& arrival, v1::Role role) const;

  const rpc::CallLimits::Options& call_limits() const { return limits_.options(); }

  bool has_owner_token() const { return !owner_token_.empty(); }

 private:
  class GuardedCall;

  Door(const Backends& backends, std::string owner_token, TokenStore tokens,
       int64_t latest_withdrawal, ClientAddresses addresses,
       const PublicSide::Options& public_options, rpc::CallLimits::Options limits);

  absl::StatusOr<Caller> Identify(const Arrival& arrival) const;

  const Backends& backends_;
  const std::string owner_token_;
  const TokenStore tokens_;
  const ClientAddresses addresses_;
  rpc::CallLimits limits_;
  OpenCalls open_calls_;
  PublicSide public_side_;
  Withdrawals withdrawals_;
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_DOOR_H_

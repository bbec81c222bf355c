#ifndef MISA_COMMON_RPC_SERVER_H_
#define MISA_COMMON_RPC_SERVER_H_

#include <memory>
#include <string>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/rpc/admission.h"
#include "common/rpc/router.h"

namespace misa::rpc {

// A gRPC server with health and reflection. Every call passes the gate, gets a request id, a view
// and a deadline, and is counted and timed, so that no handler has to see to any of that. Calls
// beyond a service's CallLimits are refused.
class Server {
 public:
  struct Options {
    std::string address;  // "host:port" or "unix:path".
    Gate gate;
    // Whether its callers take it for one of a replica set. See common/rpc/replicas.h.
    bool is_replica = false;
  };

  // Fails if the address cannot be bound. Reports SERVING from the start.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const Router& router, Options options);

  // Cancels the calls that are still running, and waits for their handlers.
  virtual ~Server() = default;

  // Reports NOT_SERVING, refuses new calls, and gives running ones until `deadline` to finish.
  virtual void Drain(absl::Time deadline) = 0;
};

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_SERVER_H_

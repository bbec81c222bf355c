#ifndef MISA_COMMON_RPC_CALL_LIMITS_H_
#define MISA_COMMON_RPC_CALL_LIMITS_H_

#include <memory>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"

#include "common/base/status.h"
#include "common/rpc/methods.h"

namespace misa::rpc {

// Bounds the calls that are open at once, and refuses the rest before any work is done on them. A
// refusal leaves no trace, so an overload is over as soon as the calls that got in are.
// Thread-safe.
//
// Each method has a limit of its own, so that a flood of one leaves room for the others. A few
// calls of each get in even when the shared limit is reached. Streams that watch are idle and never
// end, so they do not count towards that limit.
class CallLimits {
 public:
  struct Options {
    // MISA_MAX_CALLS.
    static absl::StatusOr<Options> ForGateway();

    // Wide enough for all that the gateway admits to be calling one method, so that work is refused
    // before it begins and not halfway.
    static absl::StatusOr<Options> ForService();

    int shared() const { return 3 * per_method; }
    int reserved_per_method() const { return 1 + per_method / 128; }

    // Enough for a thread to each open call, with many to spare for refusals and health checks.
    int thread_count() const;

    int per_method = 128;
  };

  // One call, which is open while this lives.
  class Place {
   public:
    Place(CallLimits& limits, const Method& method) : limits_(limits), method_(method) {}
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place();

   private:
    CallLimits& limits_;
    const Method& method_;
  };

  explicit CallLimits(Options options) : options_(options) {}

  // Never waits. Fails with OVERLOADED. The limits must outlive the place.
  absl::StatusOr<std::unique_ptr<Place>> Enter(const Method& method);

  const Options& options() const { return options_; }

 private:
  const Options options_;
  absl::Mutex mutex_;
  absl::flat_hash_map<const Method*, int> open_counts_ ABSL_GUARDED_BY(mutex_);
  int shared_count_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace misa::rpc

#endif  // MISA_COMMON_RPC_CALL_LIMITS_H_

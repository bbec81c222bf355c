// What bounds the work that the public can cause.

#ifndef MISA_SERVICES_GATEWAY_PUBLIC_PUBLIC_SIDE_H_
#define MISA_SERVICES_GATEWAY_PUBLIC_PUBLIC_SIDE_H_

#include <functional>
#include <memory>
#include <optional>
#include <semaphore>
#include <string>

#include "absl/time/time.h"

#include "common/base/metrics.h"
#include "common/base/status.h"
#include "common/rpc/client.h"
#include "services/gateway/public/rate_limiter.h"
#include "services/gateway/public/reply_cache.h"

namespace misa::gateway {

inline constexpr size_t kMaxPublicRequestBytes = 16 << 10;

// Thread-safe. It must outlive its visits, and each visit its stream.
class PublicSide {
 public:
  using StartCall = std::function<absl::StatusOr<std::unique_ptr<rpc::ClientStream>>()>;

  struct Options {
    static absl::StatusOr<Options> FromEnvironment();

    RateLimiter::Options limits;
    ReplyCache::Options cache;
    absl::Duration max_call_duration = absl::Minutes(2);
  };

  // One call, which counts against its client's limits while this lives.
  class Visit {
   public:
    Visit(PublicSide& side, std::string client) : side_(side), client_(std::move(client)) {}
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { side_.limiter_.Leave(client_, work_); }

    // A stream for a call of one request. It gives the reply that is cached under `key`, or else
    // waits its turn and relays what `start` begins. With no key, nothing is cached.
    std::unique_ptr<rpc::ClientStream> Serve(rpc::Call call, std::optional<std::string> key,
                                             StartCall start);

   private:
    class Stream;

    PublicSide& side_;
    const std::string client_;
    absl::Duration work_;
  };

  explicit PublicSide(const Options& options);

  // Fails with RATE_LIMITED.
  absl::StatusOr<std::unique_ptr<Visit>> Admit(const std::string& client);

  absl::Duration max_call_duration() const { return max_call_duration_; }

  // No reply that was asked for before this will be given from the cache.
  void ClearCache() { cache_.Clear(); }

 private:
  // So many public calls at a time are in the services, until their first response.
  static constexpr int kTurnCount = 4;

  const absl::Duration max_call_duration_;
  RateLimiter limiter_;
  ReplyCache cache_;
  std::counting_semaphore<kTurnCount> turns_{kTurnCount};
  const metrics::Collector metrics_;
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_PUBLIC_PUBLIC_SIDE_H_

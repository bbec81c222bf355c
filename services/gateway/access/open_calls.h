#ifndef MISA_SERVICES_GATEWAY_ACCESS_OPEN_CALLS_H_
#define MISA_SERVICES_GATEWAY_ACCESS_OPEN_CALLS_H_

#include <functional>
#include <set>
#include <stop_token>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"

#include "common/base/status.h"

namespace misa::gateway {

// The calls under way, so that each can be ended once what admitted it no longer holds.
// Thread-safe. A call states its grounds before they are checked, so no change slips in between.
class OpenCalls {
 public:
  struct Grounds {
    std::string token_id;
    std::set<std::string> studies;  // By name. None for a caller who may call it about any.
    bool is_public = false;
  };

  // Keeps one call on the list.
  class Entry {
   public:
    // The call also ends when `stop` is requested.
    Entry(OpenCalls& list, const std::stop_token& stop);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    void Amend(absl::FunctionRef<void(Grounds&)> amend);

    std::stop_token stop() const { return stop_.get_token(); }

    // OK unless End() has picked this call.
    absl::Status ending() const;

   private:
    friend OpenCalls;
    OpenCalls& list_;
    Grounds grounds_;      // Under the list's mutex.
    absl::Status ending_;  // Likewise.
    std::stop_source stop_;
    const std::stop_callback<std::function<void()>> on_stop_;
  };

  void End(absl::FunctionRef<bool(const Grounds&)> picks, const absl::Status& why);

 private:
  absl::Mutex mutex_;
  absl::flat_hash_set<Entry*> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_ACCESS_OPEN_CALLS_H_

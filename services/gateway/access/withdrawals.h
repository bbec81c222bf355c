#ifndef MISA_SERVICES_GATEWAY_ACCESS_WITHDRAWALS_H_
#define MISA_SERVICES_GATEWAY_ACCESS_WITHDRAWALS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <thread>

#include "absl/synchronization/mutex.h"

#include "common/base/status.h"
#include "common/storage/database.h"
#include "services/gateway/access/open_calls.h"

namespace misa::gateway {

// Something that open calls, or cached public replies, may rest on and that no longer holds.
struct Withdrawal {
  // The numbers are stored.
  enum class Kind {
    kPublicReplies = 1,  // The cached ones.
    kPublicTerms = 2,    // Those, and the public's calls about the study.
    kStudyName = 3,      // Those, and every call that was admitted under the study's name.
    kRole = 4,           // The token's calls about the study, or with no study all its calls.
  };

  Kind kind = Kind::kPublicReplies;
  std::string study;  // Its name.
  std::string token_id;
};

// What ends a call whose study was changed.
absl::Status StudyChanged();

// Carries out withdrawals, and passes them between the gateway's replicas through their database.
// Another replica hears of one in its next CatchUp(), which a thread runs four times a second.
// Thread-safe.
class Withdrawals {
 public:
  // Makes the table, and returns the number of the latest withdrawal in it.
  static absl::StatusOr<int64_t> Prepare(storage::Database& database);

  // `heard_number` is from Prepare(). The references must outlive this.
  Withdrawals(storage::Database& database, int64_t heard_number, OpenCalls& open_calls,
              std::function<void()> clear_cache);

  // In this replica.
  void CarryOut(const Withdrawal& withdrawal) const;

  // Leaves it for the other replicas, within the transaction that makes it true.
  absl::Status PassOn(storage::Transaction& sql, const Withdrawal& withdrawal) const;

  // Does both, for what has happened in another service. A failure to pass it on is only logged.
  void Announce(const Withdrawal& withdrawal) const;

  // Carries out what the other replicas have passed on. A call does this before it states its
  // grounds, so that nothing from before the call can end it, nor a stale reply answer it.
  absl::Status CatchUp();

 private:
  storage::Database& database_;
  OpenCalls& open_calls_;
  const std::function<void()> clear_cache_;
  const std::string replica_id_;

  absl::Mutex mutex_;
  int64_t heard_number_ ABSL_GUARDED_BY(mutex_);

  std::jthread listener_;  // Last, since it uses the rest.
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_ACCESS_WITHDRAWALS_H_

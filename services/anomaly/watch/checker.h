#ifndef MISA_SERVICES_ANOMALY_WATCH_CHECKER_H_
#define MISA_SERVICES_ANOMALY_WATCH_CHECKER_H_

#include <string>
#include <vector>

#include "absl/time/time.h"

#include "common/rpc/call.h"
#include "common/storage/database.h"
#include "services/anomaly/reconcile.h"
#include "services/anomaly/storage/checkpoints.h"
#include "services/anomaly/storage/roster.h"
#include "services/anomaly/watch/sources.h"

namespace misa::anomaly {

// Brings one animal's alerts up to date. It takes up the track at the last checkpoint before the
// earliest change, so a new fix costs the same however long the track is. All that a check does is
// stored in one transaction, with the end of its orders: a crash repeats it, and nothing else.
//
// Thread-safe, but no two threads may check the same animal at once.
class Checker {
 public:
  // A tag is not called silent within `silence_grace` of its last live fix's arrival, since a
  // backlog may come in pieces. `database` and `sources` must outlive the checker.
  Checker(storage::Database& database, const Sources& sources, absl::Duration silence_grace)
      : database_(database), sources_(sources), silence_grace_(silence_grace) {}

  // Does nothing if no check is due. Returns the edits that it made.
  absl::StatusOr<std::vector<Edit>> Check(const rpc::Call& call, const std::string& uid) const;

 private:
  // A check on its way.
  struct Work;

  absl::StatusOr<Tracker> Resume(const rpc::Call& call, Work& work) const;
  absl::StatusOr<Tracker> ResumeFrom(const rpc::Call& call, const Checkpoint& start,
                                     Work& work) const;
  static absl::Status Replay(const rpc::Call& call, Tracker& tracker, Work& work);
  absl::Status WatchForSilence(const rpc::Call& call, const Tracker& tracker, Work& work) const;
  static absl::StatusOr<std::vector<Edit>> Commit(Sql& sql, Work& work);

  storage::Database& database_;
  const Sources& sources_;
  const absl::Duration silence_grace_;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_WATCH_CHECKER_H_

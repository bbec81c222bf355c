#ifndef MISA_SERVICES_INGESTION_MOVEBANK_SYNCER_H_
#define MISA_SERVICES_INGESTION_MOVEBANK_SYNCER_H_

#include <stop_token>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/base/worker.h"
#include "common/storage/database.h"
#include "misa/v1/movebank.pb.h"
#include "services/ingestion/movebank/client.h"
#include "services/ingestion/movebank/links.h"
#include "services/ingestion/writing/editor.h"

namespace misa::ingestion::movebank {

// Makes a link due at once. If its sync is running, another follows it.
void Queue(v1::MovebankLink& link, absl::Time now);

// Notes how a sync that began at `start` has ended, and sets the time of the next: after the link's
// interval, or for UNAVAILABLE after a minute that doubles with each failure in a row.
void Conclude(const absl::Status& outcome, absl::Time start, absl::Time now,
              v1::MovebankLink& link);

// Syncs the links that are due, on a thread of its own, and one at a time among all replicas. A
// link stays due until its sync has ended, so one that a stop or a crash cuts short goes on in
// another replica, or at the next start.
class Syncer {
 public:
  // All three must outlive it.
  Syncer(storage::Database& database, Editor& editor, Client& client);

  // Call it after queueing a link. Thread-safe.
  void Wake() { bell_.Ring(); }

 private:
  absl::StatusOr<bool> SyncNext(const std::stop_token& stop);
  // Returns false if it was cut short.
  absl::StatusOr<bool> Sync(Link link, const storage::Lock& turn, const std::stop_token& stop);

  storage::Database& database_;
  Editor& editor_;
  Client& client_;
  Bell bell_;
  const Worker worker_;
};

}  // namespace misa::ingestion::movebank

#endif  // MISA_SERVICES_INGESTION_MOVEBANK_SYNCER_H_

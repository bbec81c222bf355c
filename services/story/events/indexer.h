// Keeps the memory service in step with the documents.

#ifndef MISA_SERVICES_STORY_EVENTS_INDEXER_H_
#define MISA_SERVICES_STORY_EVENTS_INDEXER_H_

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"

#include "common/base/status.h"
#include "common/base/worker.h"
#include "common/rpc/client.h"
#include "common/storage/database.h"
#include "misa/v1/memory.pb.h"
#include "services/story/events/encoder.h"
#include "services/story/events/store.h"

namespace misa::story {

// One thread embeds the passages that wait, has the deleted ones forgotten, and mends a collection
// that has gone astray. It alone writes to the memory service, and those of several replicas take
// turns, so a deletion cannot be overtaken by a write. All that it has to do is in the database, so
// no outage or restart loses any of it.
class Indexer {
 public:
  // With no `encoder` it only has passages forgotten. That and `database` must outlive it.
  Indexer(storage::Database& database, rpc::Client ingestion, rpc::Client memory,
          const Encoder* encoder);

  // Has the thread look for work now, and waits until `is_done`, until an attempt fails, or for ten
  // seconds. The work goes on afterwards.
  void Await(const rpc::Call& call, absl::FunctionRef<bool()> is_done) const;

  // Why the latest attempt failed, or empty.
  std::string trouble() const;

 private:
  bool Step(const std::stop_token& stop);
  absl::StatusOr<bool> TakeTurn(const std::stop_token& stop);
  absl::StatusOr<bool> DoNext(const rpc::Call& call);
  absl::Status Forget(const rpc::Call& call, const event_store::Grave& grave) const;
  absl::Status Embed(const rpc::Call& call, const event_store::Batch& batch) const;
  absl::StatusOr<bool> AuditNext(const rpc::Call& call, const std::string& collection);
  absl::Status Audit(const rpc::Call& call, const std::string& study_id,
                     const std::string& collection) const;
  absl::StatusOr<std::vector<v1::MemoryCollection>> ListCollections(const rpc::Call& call,
                                                                    const v1::Study& study) const;

  storage::Database& database_;
  const rpc::Client ingestion_;
  const rpc::Client memory_;
  const Encoder* const encoder_;
  mutable Bell work_;
  Bell progress_;

  mutable absl::Mutex mutex_;
  std::string trouble_ ABSL_GUARDED_BY(mutex_);
  int64_t failure_count_ ABSL_GUARDED_BY(mutex_) = 0;

  // Only the thread touches these.
  absl::Duration rest_;
  bool has_met_model_ = false;
  std::string audited_collection_;
  std::vector<std::string> unaudited_study_ids_;
  absl::Time audit_time_ = absl::InfinitePast();

  Worker worker_;
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_INDEXER_H_

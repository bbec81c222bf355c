// The alerts, and the log of their events.

#ifndef MISA_SERVICES_ANOMALY_STORAGE_ALERTS_H_
#define MISA_SERVICES_ANOMALY_STORAGE_ALERTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "misa/v1/alerts.pb.h"
#include "misa/v1/catalog.pb.h"
#include "services/anomaly/alerts/reconcile.h"
#include "services/anomaly/storage/roster.h"
#include "services/anomaly/storage/schema.h"

namespace misa::anomaly::alerts {

// An animal's alerts that are open or ended after `time`, by detect time.
absl::StatusOr<std::vector<StoredAlert>> ListAfter(Sql& sql, std::string_view uid, absl::Time time);

// An animal's alerts that have a final fate, however long ago they ended.
absl::StatusOr<std::vector<StoredAlert>> ListFinalFates(Sql& sql, std::string_view uid);

// Whom edits are about.
struct Subject {
  const v1::Study& study;
  const WatchedAnimal& animal;
  const google::protobuf::RepeatedPtrField<v1::Fix>& recent_fixes;
};

// Makes the edits, logs their events and puts those in the outbox. An alert has at most one event
// of each type, however often it is asked for.
absl::Status Apply(Sql& sql, const Subject& subject, const std::vector<Edit>& edits,
                   absl::Time now);

// Stores an alert from another MISA, unless one here has its id.
absl::Status Adopt(Sql& sql, std::string_view uid, const v1::Alert& alert);

struct Query {
  std::string animal;  // Empty for all.
  bool include_history = false;
  absl::Time as_of = absl::InfiniteFuture();
  std::string page_token;
  int limit = 100;
};

// As v1::ListAlertsRequest describes it.
absl::StatusOr<std::vector<v1::Alert>> List(Sql& sql, const v1::Study& study, const Query& query,
                                            absl::Time now);

// The token of the page that follows `alert`.
std::string PageTokenAfter(const v1::Alert& alert);

// `review` must be valid. With no decision it sets only the note, and DECISION_REOPENED is stored
// as no decision. Repeating it changes nothing. Taking a final fate back orders a check.
// Acknowledging or dismissing an alert that has one fails with FATE_RECORDED.
absl::StatusOr<v1::Alert> Review(Sql& sql, const v1::Study& study, std::string_view id,
                                 const v1::Review& review, absl::Time now);

// By kind, those that are open and neither dismissed nor resolved, of animals with no final fate.
absl::StatusOr<std::map<int, int64_t>> CountOpen(Sql& sql);

absl::StatusOr<int64_t> LatestSequence(Sql& sql);

// Some of a study's next events.
absl::StatusOr<std::vector<v1::AlertEvent>> ListEvents(Sql& sql, std::string_view study_id,
                                                       int64_t after_sequence);

}  // namespace misa::anomaly::alerts

#endif  // MISA_SERVICES_ANOMALY_STORAGE_ALERTS_H_

#include "services/anomaly/storage/alerts.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/digest.h"
#include "common/rpc/convert.h"
#include "services/anomaly/storage/outbox.h"

namespace misa::anomaly::alerts {
namespace {

using storage::Row;

constexpr int64_t kNeverMs = std::numeric_limits<int64_t>::max();

// How long an alert that came and went stays on the morning list. It spans a weekend.
constexpr absl::Duration kNewsDuration = absl::Hours(72);

constexpr std::string_view kSelectAlert =
    "SELECT alert, muted, animals.id, last_fix, uid FROM alerts JOIN animals ON uid = animal_uid "
    "WHERE study_id = $2 AND ";

// Whether the alert's animal had no final fate by the time $1, in milliseconds.
constexpr std::string_view kIsTracked =
    "NOT EXISTS (SELECT 1 FROM alerts AS fated WHERE fated.animal_uid = alerts.animal_uid AND "
    "fated.has_final_fate = 1 AND fated.detect_ms <= $1)";

int64_t MillisOf(const google::protobuf::Timestamp& time) {
  return absl::ToUnixMillis(rpc::ToTime(time));
}

// Adds what an alert does not store, because it can change.
v1::Alert Present(v1::Alert alert, const v1::Study& study, std::string_view animal,
                  const v1::Fix& last_fix) {
  alert.set_study(study.name());
  alert.set_simulated(study.simulated());
  alert.set_animal(animal);
  if (last_fix.has_time()) *alert.mutable_last_fix() = last_fix;
  return alert;
}

// The row is one of kSelectAlert.
absl::StatusOr<v1::Alert> Present(const Row& row, const v1::Study& study) {
  v1::Alert alert;
  v1::Fix last_fix;
  ABSL_RETURN_IF_ERROR(ParseCell(row, 0, alert));
  ABSL_RETURN_IF_ERROR(ParseCell(row, 3, last_fix));
  return Present(std::move(alert), study, row.Text(2), last_fix);
}

absl::StatusOr<std::vector<StoredAlert>> ToStored(const absl::StatusOr<std::vector<Row>>& rows) {
  ABSL_RETURN_IF_ERROR(rows.status());
  std::vector<StoredAlert> stored;
  for (const Row& row : *rows) {
    stored.push_back({.muted = row.Int(1) != 0});
    ABSL_RETURN_IF_ERROR(ParseCell(row, 0, stored.back().alert));
  }
  return stored;
}

void TurnBack(absl::Time as_of, v1::Alert& alert) {
  if (rpc::ToTime(alert.last_fix().time()) > as_of) alert.clear_last_fix();
  if (alert.anomaly().has_clear_time() && rpc::ToTime(alert.anomaly().clear_time()) > as_of) {
    alert.set_state(v1::Alert::STATE_OPEN);
    alert.mutable_anomaly()->clear_clear_time();
  }
}

// The same episode gets the same id on any machine, unless an alert that has since moved has it.
absl::StatusOr<std::string> NewId(Sql& sql, std::string_view seed, const v1::Anomaly& anomaly) {
  std::string id = absl::StrCat(seed, "/", static_cast<int>(anomaly.kind()), "/",
                                MillisOf(anomaly.start_time()), "/", anomaly.area());
  while (true) {
    id = absl::BytesToHexString(Sha256(id).substr(0, 6));
    ABSL_ASSIGN_OR_RETURN(const std::optional<Row> taken,
                          sql.QueryRow("SELECT id FROM alerts WHERE id = $1", id));
    if (!taken) return id;
  }
}

// Nothing if `given` changes nothing. The time stays that of the decision when a note is added.
std::optional<v1::Review> Amend(const v1::Review& earlier, const v1::Review& given,
                                absl::Time now) {
  v1::Review review = earlier;
  if (!given.note().empty()) review.set_note(given.note());
  if (given.decision() != v1::Review::DECISION_UNSPECIFIED) {
    const bool reopens = given.decision() == v1::Review::DECISION_REOPENED;
    review.set_decision(reopens ? v1::Review::DECISION_UNSPECIFIED : given.decision());
    review.set_fate(given.fate());
  }
  const bool decides = review.decision() != earlier.decision() || review.fate() != earlier.fate();
  if (!decides && review.note() == earlier.note()) return std::nullopt;
  if (decides || !review.has_time()) *review.mutable_time() = rpc::ToProto(now);
  return review;
}

// `news_time` is when it became news. Without one, an alert that is stored keeps its own.
absl::Status Store(Sql& sql, std::string_view uid, const StoredAlert& stored,
                   std::optional<absl::Time> news_time = std::nullopt) {
  const v1::Alert& alert = stored.alert;
  const v1::Anomaly& anomaly = alert.anomaly();
  return sql.Execute(
      "INSERT INTO alerts VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT (id) "
      "DO UPDATE SET state = $4, detect_ms = $5, end_ms = $6, decision = $7, muted = $9, "
      "alert = $10, has_final_fate = $11, "
      "news_ms = CASE WHEN excluded.news_ms = 0 THEN alerts.news_ms ELSE excluded.news_ms END",
      alert.id(), uid, static_cast<int>(anomaly.kind()), static_cast<int>(alert.state()),
      MillisOf(anomaly.detect_time()),
      anomaly.has_clear_time() ? MillisOf(anomaly.clear_time()) : kNeverMs,
      static_cast<int>(alert.review().decision()),
      absl::ToUnixMillis(news_time.value_or(absl::UnixEpoch())), stored.muted,
      storage::Blob{alert.SerializeAsString()}, HasFinalFate(alert));
}

absl::Status Publish(Sql& sql, const Subject& subject, const v1::Alert& alert,
                     v1::AlertEvent::Type type, absl::Time now) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<Row> earlier,
                        sql.Query("SELECT sequence FROM events WHERE alert_id = $1 AND type = $2",
                                  alert.id(), static_cast<int>(type)));
  if (!earlier.empty()) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<Row> sequence,
      sql.QueryRow("UPDATE event_counter SET latest = latest + 1 RETURNING latest"));
  v1::AlertEvent event;
  event.set_id(absl::StrCat(
      alert.id(), "-",
      absl::AsciiStrToLower(absl::StripPrefix(v1::AlertEvent::Type_Name(type), "TYPE_"))));
  event.set_sequence(sequence->Int(0));
  event.set_type(type);
  *event.mutable_time() = rpc::ToProto(now);
  *event.mutable_alert() =
      Present(alert, subject.study, subject.animal.id, subject.animal.last_fix);
  *event.mutable_recent_fixes() = subject.recent_fixes;
  ABSL_RETURN_IF_ERROR(sql.Execute(
      "INSERT INTO events VALUES ($1, $2, $3, $4, $5)", event.sequence(), subject.study.id(),
      alert.id(), static_cast<int>(type), storage::Blob{event.SerializeAsString()}));
  return outbox::Add(sql, subject.study.id(), event.sequence());
}

}  // namespace

absl::StatusOr<std::vector<StoredAlert>> ListAfter(Sql& sql, std::string_view uid,
                                                   absl::Time time) {
  return ToStored(
      sql.Query("SELECT alert, muted FROM alerts WHERE animal_uid = $1 AND end_ms > $2 "
                "ORDER BY detect_ms, end_ms, id",
                uid, absl::ToUnixMillis(time)));
}

absl::StatusOr<std::vector<StoredAlert>> ListFinalFates(Sql& sql, std::string_view uid) {
  return ToStored(sql.Query(
      "SELECT alert, muted FROM alerts WHERE animal_uid = $1 AND has_final_fate = 1", uid));
}

absl::Status Apply(Sql& sql, const Subject& subject, const std::vector<Edit>& edits,
                   absl::Time now) {
  // Deletions come first, to free their ids.
  for (const Edit& edit : edits) {
    if (!edit.erase) continue;
    ABSL_RETURN_IF_ERROR(sql.Execute("DELETE FROM alerts WHERE id = $1", edit.stored.alert.id()));
  }
  for (const Edit& edit : edits) {
    if (edit.erase) continue;
    StoredAlert stored = edit.stored;
    v1::Alert& alert = stored.alert;
    if (alert.id().empty()) {
      ABSL_ASSIGN_OR_RETURN(*alert.mutable_id(),
                            NewId(sql, subject.animal.alert_seed, alert.anomaly()));
    }
    if (edit.Raises()) *alert.mutable_notify_time() = rpc::ToProto(now);
    const bool is_news = edit.Raises() || edit.is_belated;
    ABSL_RETURN_IF_ERROR(
        Store(sql, subject.animal.uid, stored, is_news ? std::optional(now) : std::nullopt));
    for (const v1::AlertEvent::Type type : edit.events) {
      ABSL_RETURN_IF_ERROR(Publish(sql, subject, alert, type, now));
    }
  }
  return absl::OkStatus();
}

absl::Status Adopt(Sql& sql, std::string_view uid, const v1::Alert& alert) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<Row> same,
                        sql.Query("SELECT id FROM alerts WHERE id = $1", alert.id()));
  return same.empty() ? Store(sql, uid, {alert}, rpc::ToTime(alert.notify_time()))
                      : absl::OkStatus();
}

absl::StatusOr<std::vector<v1::Alert>> List(Sql& sql, const v1::Study& study, const Query& query,
                                            absl::Time now) {
  const std::pair<std::string_view, std::string_view> after = absl::StrSplit(query.page_token, '_');
  int64_t after_ms = kNeverMs;
  if (!query.page_token.empty() && !absl::SimpleAtoi(after.first, &after_ms)) {
    return rpc::InvalidPageToken();
  }
  ABSL_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      sql.Query(absl::StrCat(
                    kSelectAlert,
                    "($3 = '' OR animals.id = $3) AND detect_ms <= $1 AND ($4 = 1 OR (", kIsTracked,
                    " AND ((decision <= 1 AND (state = 1 OR end_ms > $1)) OR "
                    "(decision = 0 AND state = 2 AND news_ms > $5 AND news_ms <= $1)))) AND "
                    "(detect_ms, alerts.id) < ($6, $7) "
                    "ORDER BY detect_ms DESC, alerts.id DESC LIMIT $8"),
                absl::ToUnixMillis(query.as_of), study.id(), query.animal, query.include_history,
                absl::ToUnixMillis(std::min(now, query.as_of) - kNewsDuration), after_ms,
                after.second, query.limit));
  std::vector<v1::Alert> found;
  for (const Row& row : rows) {
    ABSL_ASSIGN_OR_RETURN(found.emplace_back(), Present(row, study));
    TurnBack(query.as_of, found.back());
  }
  return found;
}

std::string PageTokenAfter(const v1::Alert& alert) {
  return absl::StrCat(MillisOf(alert.anomaly().detect_time()), "_", alert.id());
}

absl::StatusOr<v1::Alert> Review(Sql& sql, const v1::Study& study, std::string_view id,
                                 const v1::Review& review, absl::Time now) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<Row> row,
                        sql.QueryRow(absl::StrCat(kSelectAlert, "alerts.id = $1"), id, study.id()));
  if (!row) {
    return NotFound("ALERT_NOT_FOUND", absl::StrCat("The study has no alert \"", id,
                                                    "\". `misa alerts --all` lists them."));
  }
  StoredAlert stored{.muted = row->Int(1) != 0};
  ABSL_RETURN_IF_ERROR(ParseCell(*row, 0, stored.alert));
  const bool was_final = HasFinalFate(stored.alert);
  if (was_final && (review.decision() == v1::Review::DECISION_ACKNOWLEDGED ||
                    review.decision() == v1::Review::DECISION_DISMISSED)) {
    return FailedPrecondition(
        "FATE_RECORDED",
        absl::StrCat("The alert ", id, " holds the fate of ", row->Text(2),
                     ", which this would erase. `misa alerts note` sets a note, and `misa alerts "
                     "reopen` takes the fate back."));
  }
  if (std::optional<v1::Review> amended = Amend(stored.alert.review(), review, now)) {
    *stored.alert.mutable_review() = *std::move(amended);
    ABSL_RETURN_IF_ERROR(Store(sql, row->Text(4), stored));
    if (was_final && !HasFinalFate(stored.alert)) {
      ABSL_RETURN_IF_ERROR(roster::OrderCheck(sql, row->Text(4), now));
    }
  }
  v1::Fix last_fix;
  ABSL_RETURN_IF_ERROR(ParseCell(*row, 3, last_fix));
  return Present(std::move(stored.alert), study, row->Text(2), last_fix);
}

absl::StatusOr<std::map<int, int64_t>> CountOpen(Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      sql.Query(
          absl::StrCat("SELECT kind, COUNT(*) FROM alerts WHERE state = 1 AND decision <= 1 AND ",
                       kIsTracked, " GROUP BY kind"),
          kNeverMs));
  std::map<int, int64_t> counts;
  for (const Row& row : rows) counts[row.Int(0)] = row.Int(1);
  return counts;
}

absl::StatusOr<int64_t> LatestSequence(Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<Row> row,
                        sql.QueryRow("SELECT latest FROM event_counter"));
  return row->Int(0);
}

absl::StatusOr<std::vector<v1::AlertEvent>> ListEvents(Sql& sql, std::string_view study_id,
                                                       int64_t after_sequence) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                        sql.Query("SELECT event FROM events WHERE study_id = $1 AND sequence > $2 "
                                  "ORDER BY sequence LIMIT 100",
                                  study_id, after_sequence));
  std::vector<v1::AlertEvent> events;
  for (const Row& row : rows) ABSL_RETURN_IF_ERROR(ParseCell(row, 0, events.emplace_back()));
  return events;
}

}  // namespace misa::anomaly::alerts

#include "services/anomaly/storage/outbox.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "common/base/random_id.h"
#include "common/rpc/convert.h"
#include "services/anomaly/storage/roster.h"

namespace misa::anomaly::outbox {
namespace {

using storage::Row;

constexpr absl::Duration kLongestBackOff = absl::Minutes(5);

Recipient ToRecipient(const Row& row) {
  return {static_cast<v1::Destination::Channel>(row.Int(0)), row.Text(1), row.Text(2)};
}

}  // namespace

absl::Duration BackOff(int64_t failure_count) {
  return std::min(absl::Seconds(1 << std::clamp<int64_t>(failure_count - 1, 0, 20)),
                  kLongestBackOff);
}

absl::StatusOr<std::string> AddDestination(Sql& sql, std::string_view study_id,
                                           const Recipient& recipient) {
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<Row> others,
      sql.QueryRow("SELECT COUNT(*) FROM destinations WHERE study_id = $1 AND address <> $2",
                   study_id, recipient.address));
  if (others->Int(0) >= kMaxDestinations) {
    return FailedPrecondition("TOO_MANY_DESTINATIONS",
                              absl::StrCat("A study may have ", kMaxDestinations,
                                           " destinations. Remove one, or use a mailing list."));
  }
  ABSL_RETURN_IF_ERROR(roster::AddStudy(sql, study_id));
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<Row> added,
      sql.QueryRow(
          "INSERT INTO destinations (id, study_id, channel, address, secret) VALUES ($1, $2, "
          "$3, $4, $5) ON CONFLICT (study_id, address) DO UPDATE SET secret = $5, "
          "retry_ms = 0 RETURNING id",
          RandomId(), study_id, static_cast<int>(recipient.channel), recipient.address,
          recipient.secret));
  return added->Text(0);
}

absl::StatusOr<Recipient> GetRecipient(Sql& sql, std::string_view study_id, std::string_view id) {
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<Row> row,
      sql.QueryRow(
          "SELECT channel, address, secret FROM destinations WHERE study_id = $1 AND id = $2",
          study_id, id));
  if (row) return ToRecipient(*row);
  return NotFound("DESTINATION_NOT_FOUND",
                  "The study has no destination with that id. `misa notify` lists them.");
}

absl::Status DeleteDestination(Sql& sql, std::string_view study_id, std::string_view id) {
  ABSL_RETURN_IF_ERROR(GetRecipient(sql, study_id, id).status());
  return sql.Execute("DELETE FROM destinations WHERE id = $1", id);
}

absl::StatusOr<std::vector<v1::Destination>> ListDestinations(Sql& sql, std::string_view study_id) {
  ABSL_ASSIGN_OR_RETURN(
      const std::vector<Row> rows,
      sql.Query(
          "SELECT id, channel, address, error, delivery_ms, COUNT(sequence), MAX(attempt_count) "
          "FROM destinations LEFT JOIN outbox ON destination_id = id WHERE study_id = $1 "
          "GROUP BY id ORDER BY id",
          study_id));
  std::vector<v1::Destination> destinations;
  for (const Row& row : rows) {
    v1::Destination& destination = destinations.emplace_back();
    destination.set_id(row.Text(0));
    destination.set_channel(static_cast<v1::Destination::Channel>(row.Int(1)));
    destination.set_address(row.Text(2));
    destination.set_waiting_count(row.Int(5));
    if (row.Int(6) > 0) destination.set_error_message(row.Text(3));
    if (!row.IsNull(4)) {
      *destination.mutable_last_delivery_time() = rpc::ToProto(absl::FromUnixMillis(row.Int(4)));
    }
  }
  return destinations;
}

absl::Status Add(Sql& sql, std::string_view study_id, int64_t sequence) {
  ABSL_RETURN_IF_ERROR(
      sql.Execute("INSERT INTO outbox (destination_id, sequence) SELECT id, $2 FROM destinations "
                  "WHERE study_id = $1",
                  study_id, sequence));
  return sql.Execute("UPDATE destinations SET retry_ms = 0 WHERE study_id = $1", study_id);
}

absl::Status RetryNow(Sql& sql, std::string_view id) {
  return sql.Execute("UPDATE destinations SET retry_ms = 0 WHERE retry_ms <> 0 AND $1 IN ('', id)",
                     id);
}

absl::StatusOr<std::vector<std::string>> ListReady(Sql& sql, absl::Time now) {
  return FirstColumn(sql.Query(
      "SELECT id FROM destinations WHERE retry_ms <= $1 AND id IN (SELECT destination_id FROM "
      "outbox) ORDER BY failure_count, COALESCE(delivery_ms, 0)",
      absl::ToUnixMillis(now)));
}

absl::StatusOr<std::optional<Delivery>> Next(Sql& sql, std::string_view id, absl::Time now) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<Row> row, sql.QueryRow(R"sql(
    SELECT channel, address, secret, event
    FROM destinations JOIN outbox ON destination_id = id JOIN events USING (sequence)
    WHERE id = $1 AND retry_ms <= $2 AND NOT EXISTS (
      SELECT 1 FROM events AS earlier JOIN outbox AS waiting USING (sequence)
      WHERE earlier.alert_id = events.alert_id AND earlier.sequence < events.sequence
        AND waiting.destination_id = $1)
    ORDER BY attempt_count, events.sequence LIMIT 1)sql",
                                                                   id, absl::ToUnixMillis(now)));
  if (!row) return std::nullopt;
  Delivery delivery{.recipient = ToRecipient(*row)};
  ABSL_RETURN_IF_ERROR(ParseCell(*row, 3, delivery.event));
  return delivery;
}

absl::Status RecordAttempt(Sql& sql, std::string_view id, int64_t sequence,
                           const absl::Status& outcome, absl::Time now) {
  if (outcome.ok()) {
    ABSL_RETURN_IF_ERROR(sql.Execute(
        "DELETE FROM outbox WHERE destination_id = $1 AND sequence = $2", id, sequence));
    return sql.Execute("UPDATE destinations SET failure_count = 0, delivery_ms = $2 WHERE id = $1",
                       id, absl::ToUnixMillis(now));
  }
  ABSL_RETURN_IF_ERROR(
      sql.Execute("UPDATE outbox SET attempt_count = attempt_count + 1 WHERE destination_id = $1 "
                  "AND sequence = $2",
                  id, sequence));
  ABSL_ASSIGN_OR_RETURN(const std::optional<Row> failures,
                        sql.QueryRow("UPDATE destinations SET failure_count = failure_count + 1, "
                                     "error = $2 WHERE id = $1 RETURNING failure_count",
                                     id, outcome.message()));
  if (!failures) return absl::OkStatus();  // It was deleted meanwhile.
  return sql.Execute("UPDATE destinations SET retry_ms = $2 WHERE id = $1", id,
                     absl::ToUnixMillis(now + BackOff(failures->Int(0))));
}

absl::StatusOr<int64_t> CountWaiting(Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<Row> row, sql.QueryRow("SELECT COUNT(*) FROM outbox"));
  return row->Int(0);
}

}  // namespace misa::anomaly::outbox

#include "services/anomaly/storage/checkpoints.h"

#include "common/rpc/convert.h"

namespace misa::anomaly {

absl::Time Checkpoint::time() const {
  return state.recent_fixes().empty() ? absl::InfinitePast()
                                      : rpc::ToTime(state.recent_fixes().rbegin()->time());
}

namespace checkpoints {

int64_t WeekOf(absl::Time time) { return (time - absl::UniversalEpoch()) / absl::Hours(7 * 24); }

absl::StatusOr<std::optional<Checkpoint>> FindBefore(Sql& sql, std::string_view uid,
                                                     absl::Time time) {
  ABSL_ASSIGN_OR_RETURN(
      const std::optional<storage::Row> row,
      sql.QueryRow("SELECT basis, state FROM checkpoints WHERE animal_uid = $1 AND "
                   "time_ms < $2 ORDER BY week DESC LIMIT 1",
                   uid, absl::ToUnixMillis(time)));
  if (!row) return std::nullopt;
  Checkpoint checkpoint{.basis = row->Text(0)};
  ABSL_RETURN_IF_ERROR(ParseCell(*row, 1, checkpoint.state));
  return checkpoint;
}

absl::Status ReplaceAfter(Sql& sql, std::string_view uid, absl::Time time,
                          absl::Span<const Checkpoint> checkpoints) {
  ABSL_RETURN_IF_ERROR(sql.Execute("DELETE FROM checkpoints WHERE animal_uid = $1 AND time_ms > $2",
                                   uid, absl::ToUnixMillis(time)));
  for (const Checkpoint& checkpoint : checkpoints) {
    ABSL_RETURN_IF_ERROR(sql.Execute(
        "INSERT INTO checkpoints VALUES ($1, $2, $3, $4, $5) ON CONFLICT (animal_uid, week) "
        "DO UPDATE SET time_ms = $3, basis = $4, state = $5",
        uid, WeekOf(checkpoint.time()), absl::ToUnixMillis(checkpoint.time()), checkpoint.basis,
        storage::Blob{checkpoint.state.SerializeAsString()}));
  }
  return sql.Execute(
      "DELETE FROM checkpoints WHERE animal_uid = $1 AND week NOT IN (SELECT week FROM checkpoints "
      "WHERE animal_uid = $1 ORDER BY week DESC LIMIT $2)",
      uid, kWeekCount);
}

absl::StatusOr<Checkpoint> FindOrigin(Sql& sql, std::string_view uid, const View& view) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<storage::Row> row,
                        sql.QueryRow("SELECT state FROM origins WHERE animal_uid = $1", uid));
  Checkpoint origin;
  if (row) {
    ABSL_RETURN_IF_ERROR(ParseCell(*row, 0, origin.state));
  }
  if (view.is_public || origin.time() > view.as_of) return Checkpoint();
  return origin;
}

absl::Status SetOrigin(Sql& sql, std::string_view uid, const v1::AnimalState& state) {
  ABSL_RETURN_IF_ERROR(ReplaceAfter(sql, uid, absl::InfinitePast(), {}));
  return sql.Execute(
      "INSERT INTO origins VALUES ($1, $2) ON CONFLICT (animal_uid) DO UPDATE SET state = $2", uid,
      storage::Blob{state.SerializeAsString()});
}

}  // namespace checkpoints
}  // namespace misa::anomaly

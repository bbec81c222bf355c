#include "services/gateway/access/withdrawals.h"

#include <array>
#include <utility>
#include <vector>

#include "absl/log/absl_log.h"
#include "absl/time/clock.h"

#include "common/base/random_id.h"
#include "common/base/sleep.h"

namespace misa::gateway {
namespace {

constexpr std::array<std::string_view, 1> kWithdrawalSchema = {R"sql(
  CREATE TABLE withdrawals (
    number BIGINT PRIMARY KEY,
    replica_id TEXT NOT NULL,
    time_ms BIGINT NOT NULL,
    kind BIGINT NOT NULL,
    study TEXT NOT NULL,
    token_id TEXT NOT NULL);
  CREATE INDEX withdrawals_by_time ON withdrawals (time_ms);
)sql"};

constexpr absl::Duration kListenInterval = absl::Milliseconds(250);

// Far longer than a cached reply lives, or than a replica stays away from the database.
constexpr absl::Duration kWithdrawalLife = absl::Hours(24);

absl::Status TokenRevoked() {
  return Error(absl::StatusCode::kUnauthenticated, "TOKEN_REVOKED",
               "The token, or one of its roles, was revoked during the call.");
}

bool Concerns(const Withdrawal& withdrawal, const OpenCalls::Grounds& call) {
  const bool names_study = call.studies.contains(withdrawal.study);
  switch (withdrawal.kind) {
    case Withdrawal::Kind::kPublicTerms:
      return names_study && call.is_public;
    case Withdrawal::Kind::kStudyName:
      return names_study;
    case Withdrawal::Kind::kRole:
      // A call that has named no study yet may be about to name this one.
      return call.token_id == withdrawal.token_id &&
             (withdrawal.study.empty() || call.studies.empty() || names_study);
    default:
      return false;
  }
}

}  // namespace

absl::Status StudyChanged() {
  return Error(absl::StatusCode::kUnavailable, "STUDY_CHANGED",
               "The study was changed, renamed or deleted during the call. Try again.");
}

absl::StatusOr<int64_t> Withdrawals::Prepare(storage::Database& database) {
  ABSL_RETURN_IF_ERROR(database.Migrate("withdrawals", kWithdrawalSchema));
  ABSL_ASSIGN_OR_RETURN(const auto latest, database.Read([](storage::Transaction& sql) {
    return sql.QueryRow("SELECT MAX(number) FROM withdrawals");
  }));
  return latest ? latest->Int(0) : 0;
}

Withdrawals::Withdrawals(storage::Database& database, int64_t heard_number, OpenCalls& open_calls,
                         std::function<void()> clear_cache)
    : database_(database),
      open_calls_(open_calls),
      clear_cache_(std::move(clear_cache)),
      replica_id_(RandomId()),
      heard_number_(heard_number) {
  if (!database_.is_shared()) return;
  listener_ = std::jthread([this](const std::stop_token& stop) {
    // While the database is away, nothing can be withdrawn either.
    while (SleepUnlessStopped(kListenInterval, stop)) CatchUp().IgnoreError();
  });
}

void Withdrawals::CarryOut(const Withdrawal& withdrawal) const {
  const bool is_role = withdrawal.kind == Withdrawal::Kind::kRole;
  if (!is_role) clear_cache_();
  if (withdrawal.kind == Withdrawal::Kind::kPublicReplies) return;
  open_calls_.End([&](const OpenCalls::Grounds& call) { return Concerns(withdrawal, call); },
                  is_role ? TokenRevoked() : StudyChanged());
}

absl::Status Withdrawals::PassOn(storage::Transaction& sql, const Withdrawal& withdrawal) const {
  if (!database_.is_shared()) return absl::OkStatus();
  const absl::Time now = absl::Now();
  ABSL_RETURN_IF_ERROR(
      sql.Execute("INSERT INTO withdrawals SELECT COALESCE(MAX(number), 0) + 1, $1, $2, $3, $4, $5 "
                  "FROM withdrawals",
                  replica_id_, absl::ToUnixMillis(now), static_cast<int>(withdrawal.kind),
                  withdrawal.study, withdrawal.token_id));
  // Only now, so that the numbers keep rising.
  return sql.Execute("DELETE FROM withdrawals WHERE time_ms < $1",
                     absl::ToUnixMillis(now - kWithdrawalLife));
}

void Withdrawals::Announce(const Withdrawal& withdrawal) const {
  CarryOut(withdrawal);
  if (!database_.is_shared()) return;
  const absl::Status passed =
      database_.Write([&](storage::Transaction& sql) { return PassOn(sql, withdrawal); });
  ABSL_LOG_IF(ERROR, !passed.ok()) << "Cannot tell the other replicas of a change: " << passed;
}

absl::Status Withdrawals::CatchUp() {
  if (!database_.is_shared()) return absl::OkStatus();
  const int64_t after = [&] {
    const absl::MutexLock lock(mutex_);
    return heard_number_;
  }();
  ABSL_ASSIGN_OR_RETURN(const auto rows, database_.Read([&](storage::Transaction& sql) {
    return sql.Query(
        "SELECT number, replica_id, kind, study, token_id FROM withdrawals WHERE number > $1 "
        "ORDER BY number",
        after);
  }));
  const absl::MutexLock lock(mutex_);
  for (const storage::Row& row : rows) {
    if (row.Int(0) <= heard_number_) continue;  // Another thread came first.
    heard_number_ = row.Int(0);
    if (row.Text(1) == replica_id_) continue;
    CarryOut({static_cast<Withdrawal::Kind>(row.Int(2)), row.Text(3), row.Text(4)});
  }
  return absl::OkStatus();
}

}  // namespace misa::gateway

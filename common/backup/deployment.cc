#include "common/backup/deployment.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "absl/log/absl_log.h"
#include "absl/time/clock.h"

#include "common/base/random_id.h"
#include "common/base/sleep.h"
#include "common/rpc/convert.h"

namespace misa::backup {
namespace {

// Long enough for a service or a database server to restart.
constexpr absl::Duration kStepPatience = absl::Minutes(1);
constexpr absl::Duration kStepRetryDelay = absl::Milliseconds(250);

constexpr absl::Duration kCancelPatience = absl::Seconds(30);

Record EndRecord() {
  Record record;
  record.mutable_end();
  return record;
}

absl::Status WithRemark(const absl::Status& status, std::string_view reason,
                        std::string_view remark) {
  const bool is_sentence = status.message().ends_with('.') || status.message().ends_with('?');
  return Error(status.code(), reason,
               absl::StrCat(status.message(), is_sentence ? " " : ". ", remark));
}

class Restoration {
 public:
  Restoration(const rpc::Call& call, const Deployment& deployment)
      : call_(call),
        detached_{.request_id = call.request_id, .stop = call.draining},
        deployment_(deployment) {}

  absl::Status Stage(RecordSource source) const {
    ABSL_ASSIGN_OR_RETURN(Record record, source());
    if (!record.has_start()) return Misplaced(record);
    ABSL_ASSIGN_OR_RETURN(record, source());
    Deployment missing = deployment_;
    while (record.has_service()) {
      const auto part = std::ranges::find(missing, record.service(), &Part::service);
      if (part == missing.end()) return NotDeployed(record.service());
      ABSL_RETURN_IF_ERROR((*part)->Stage(call_, id_, [&]() -> absl::StatusOr<Record> {
        ABSL_ASSIGN_OR_RETURN(record, source());
        return record.has_service() || record.has_end() ? EndRecord() : std::move(record);
      }));
      missing.erase(part);
    }
    if (!record.has_end()) return Misplaced(record);
    if (std::ranges::count(missing, deployment_.back()) > 0) return Damaged("it lacks ingestion");
    for (const Part* part : missing) ABSL_RETURN_IF_ERROR(part->Stage(call_, id_, EndRecord));
    return absl::OkStatus();
  }

  absl::Status CheckEmpty() const {
    for (const Part* part : deployment_ | std::views::reverse) {
      ABSL_RETURN_IF_ERROR(part->Take(call_, id_, v1::RESTORE_STEP_CHECK_EMPTY));
    }
    return absl::OkStatus();
  }

  // The gateway stays, or nobody could ask for another restore. Its one database changes at once.
  absl::Status Pause() const {
    return TakeInAll(deployment_ | std::views::drop(1), v1::RESTORE_STEP_PAUSE);
  }

  // The tokens go last, so that the caller's own is still good if this has to be repeated.
  absl::Status ApplyAndResume() const {
    ABSL_RETURN_IF_ERROR(TakeInAll(deployment_ | std::views::reverse, v1::RESTORE_STEP_APPLY));
    return TakeInAll(deployment_ | std::views::reverse, v1::RESTORE_STEP_RESUME);
  }

  // False if some service could not be told.
  bool Cancel() const {
    bool all_told = true;
    for (const Part* part : deployment_ | std::views::reverse) {
      const rpc::Call call{.request_id = call_.request_id,
                           .deadline = absl::Now() + kCancelPatience};
      const absl::Status status = part->Take(call, id_, v1::RESTORE_STEP_CANCEL);
      ABSL_LOG_IF(WARNING, !status.ok()) << "Cannot cancel a restore: " << status.message();
      all_told = all_told && status.ok();
    }
    return all_told;
  }

 private:
  absl::Status NotDeployed(const std::string& service) const {
    if (std::ranges::count(deployment_, service, &Part::service) > 0) {
      return Damaged(absl::StrCat("it has two parts for ", service));
    }
    return FailedPrecondition(
        "SERVICE_NOT_DEPLOYED",
        absl::StrCat(
            "The backup holds the ", service,
            " service's data, and this MISA does not run it. Start it with that service."));
  }

  absl::Status TakeInAll(auto parts, v1::RestoreStep step) const {
    for (const Part* part : parts) {
      absl::Status status = part->Take(detached_, id_, step);
      const absl::Time deadline = absl::Now() + kStepPatience;
      while (absl::IsUnavailable(status) && absl::Now() < deadline &&
             SleepUnlessStopped(kStepRetryDelay, detached_.stop)) {
        status = part->Take(detached_, id_, step);
      }
      ABSL_RETURN_IF_ERROR(status);
    }
    return absl::OkStatus();
  }

  const rpc::Call& call_;
  const rpc::Call detached_;  // A caller who leaves must not leave the services paused.
  const Deployment& deployment_;
  const std::string id_ = RandomId();
};

absl::Status Interrupted(const absl::Status& cause) {
  ABSL_LOG(ERROR) << "A restore was interrupted: " << cause.message();
  return WithRemark(cause, "RESTORE_INTERRUPTED",
                    "The restore was interrupted, and services stay paused until one succeeds. It "
                    "is safe to repeat: run `misa restore --replace` again.");
}

}  // namespace

absl::Status BackUp(const rpc::Call& call, const Deployment& deployment, RecordSink sink) {
  Record start;
  *start.mutable_start()->mutable_create_time() = rpc::ToProto(absl::Now());
  ABSL_RETURN_IF_ERROR(sink(std::move(start)));
  for (const Part* part : deployment) {
    Record heading;
    heading.set_service(part->service());
    ABSL_RETURN_IF_ERROR(sink(std::move(heading)));
    ABSL_RETURN_IF_ERROR(part->Dump(call, sink));
  }
  return sink(EndRecord());
}

absl::Status Restore(const rpc::Call& call, const Deployment& deployment, RecordSource source,
                     OldData old_data, absl::FunctionRef<absl::Status()> still_allowed) {
  const Restoration restoration(call, deployment);
  const auto check_old_data = [&] {
    return old_data == OldData::kReplace ? absl::OkStatus() : restoration.CheckEmpty();
  };
  absl::Status status = check_old_data();  // Now to spare the upload, and again once nobody writes.
  if (status.ok()) status = restoration.Stage(source);
  if (status.ok()) status = still_allowed();
  const bool pauses = status.ok();
  if (pauses) status = restoration.Pause();
  if (status.ok()) status = check_old_data();
  if (!status.ok()) {
    if (!restoration.Cancel() && pauses) return Interrupted(status);
    // To a client, SERVICE_UNAVAILABLE would mean that the gateway has gone.
    return WithRemark(status, absl::IsUnavailable(status) ? "RESTORE_NOT_BEGUN" : ReasonOf(status),
                      "Nothing was restored.");
  }
  status = restoration.ApplyAndResume();
  return status.ok() ? status : Interrupted(status);
}

}  // namespace misa::backup

#include "common/training/job_worker.h"

#include <string>
#include <utility>

#include "absl/log/absl_log.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

#include "common/base/metrics.h"
#include "common/base/sleep.h"

namespace misa::training {
namespace {

using storage::Transaction;

constexpr absl::Duration kPollInterval = absl::Milliseconds(250);
constexpr absl::Duration kRetryDelay = absl::Seconds(1);

// The latest progress, on its way from the job's threads to the heartbeat's.
class ProgressBoard {
 public:
  void Post(double fraction, std::string_view stage) {
    const absl::MutexLock lock(mutex_);
    latest_ = {fraction, std::string(stage)};
  }
  std::pair<double, std::string> Read() const {
    const absl::MutexLock lock(mutex_);
    return latest_;
  }

 private:
  mutable absl::Mutex mutex_;
  std::pair<double, std::string> latest_ ABSL_GUARDED_BY(mutex_);
};

void CountJob(const std::string& outcome) {
  metrics::Counter("misa_jobs_total", "Training runs, by outcome.", {{"outcome", outcome}})
      .Increment();
}

}  // namespace

JobWorker::JobWorker(storage::Database& database, Work work, jobs::Capacity capacity)
    : database_(database),
      work_(std::move(work)),
      capacity_(capacity),
      thread_([this](const std::stop_token& shutdown) { Loop(shutdown); }) {}

void JobWorker::Loop(const std::stop_token& shutdown) {
  while (SleepUnlessStopped(kPollInterval, shutdown)) {
    const absl::StatusOr<std::optional<jobs::Lease>> lease =
        database_.Write([&](Transaction& sql) { return jobs::Claim(sql, capacity_, absl::Now()); });
    if (!lease.ok()) {
      ABSL_LOG_EVERY_N_SEC(ERROR, 60) << "Cannot look for jobs: " << lease.status().message();
    } else if (lease->has_value()) {
      Run(**lease, shutdown);
    }
  }
}

void JobWorker::Run(const jobs::Lease& lease, const std::stop_token& shutdown) {
  std::stop_source interrupt;
  const std::stop_callback on_shutdown(shutdown, [&] { interrupt.request_stop(); });
  const absl::Status status = RunWithHeartbeat(lease, interrupt);
  if (status.ok()) {
    CountJob("succeeded");
    return;
  }
  const bool interrupted = interrupt.stop_requested() || absl::IsUnavailable(status);
  CountJob(interrupted ? "interrupted" : "failed");
  const absl::Status recorded = database_.Write([&](Transaction& sql) {
    return interrupted ? jobs::Release(sql, lease)
                       : jobs::Finish(sql, lease, jobs::Failure(status));
  });
  // ABORTED means that the job was cancelled or restarted, so there is nothing to record.
  ABSL_LOG_IF(ERROR, !recorded.ok() && !absl::IsAborted(recorded))
      << "Cannot record the end of job " << lease.job_id << ": " << recorded.message();
  if (absl::IsUnavailable(status)) SleepUnlessStopped(kRetryDelay, shutdown);
}

absl::Status JobWorker::RunWithHeartbeat(const jobs::Lease& lease, std::stop_source& interrupt) {
  ProgressBoard board;
  const std::jthread heartbeat([&](const std::stop_token& done) {
    while (SleepUnlessStopped(kPollInterval, done)) {
      const std::pair<double, std::string> latest = board.Read();
      const absl::Status renewed = database_.Stage([&](Transaction& sql) {
        return jobs::Renew(sql, lease, latest.first, latest.second, absl::Now());
      });
      if (absl::IsAborted(renewed)) interrupt.request_stop();
    }
  });
  const Progress progress = [&](double fraction, std::string_view stage) {
    board.Post(fraction, stage);
    return interrupt.stop_requested() ? absl::CancelledError() : absl::OkStatus();
  };
  return work_(lease, progress, interrupt.get_token());
}

}  // namespace misa::training

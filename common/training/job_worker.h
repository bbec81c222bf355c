#ifndef MISA_COMMON_TRAINING_JOB_WORKER_H_
#define MISA_COMMON_TRAINING_JOB_WORKER_H_

#include <functional>
#include <stop_token>
#include <thread>

#include "common/base/progress.h"
#include "common/storage/database.h"
#include "common/training/jobs.h"

namespace misa::training {

// Runs a service's jobs, one at a time, on a thread of its own. It keeps each job's lease and
// progress current. Destroying it interrupts the running job and puts that back in the queue.
class JobWorker {
 public:
  // Does a job, and on success calls jobs::Finish() in the transaction that publishes the results.
  // UNAVAILABLE makes the job wait and start again. Any other error fails it. A stop is requested,
  // and `progress` returns an error, once the job is no longer wanted.
  using Work =
      std::function<absl::Status(const jobs::Lease&, const Progress& progress, std::stop_token)>;

  // `database` must outlive the worker.
  JobWorker(storage::Database& database, Work work, jobs::Capacity capacity = {});

 private:
  void Loop(const std::stop_token& shutdown);
  void Run(const jobs::Lease& lease, const std::stop_token& shutdown);
  absl::Status RunWithHeartbeat(const jobs::Lease& lease, std::stop_source& interrupt);

  storage::Database& database_;
  const Work work_;
  const jobs::Capacity capacity_;
  std::jthread thread_;
};

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_JOB_WORKER_H_

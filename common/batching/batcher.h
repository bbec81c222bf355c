#ifndef MISA_COMMON_BATCHING_BATCHER_H_
#define MISA_COMMON_BATCHING_BATCHER_H_

#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

#include "common/base/metrics.h"
#include "common/base/overload.h"
#include "common/base/status.h"

namespace misa {

// Joins concurrent requests into batches. Thread-safe.
//
// A worker takes whatever queued up while it was busy. So a lone request never waits for company,
// and batches grow with the load, with no timer to tune. Every request is answered exactly once.
template <typename Request, typename Response>
class Batcher {
 public:
  using Result = absl::StatusOr<Response>;

  // Returns one result for each request, in order. The workers call it concurrently.
  using Process = std::function<std::vector<Result>(std::vector<Request>)>;

  // Returns an error once nobody waits for the answer.
  using StillWanted = std::function<absl::Status()>;

  struct Options {
    int worker_count = 1;
    size_t max_batch_size = 64;
    size_t max_queue_size = 4096;
  };

  Batcher(Options options, Process process) : options_(options), process_(std::move(process)) {
    for (int i = 0; i < options_.worker_count; ++i) workers_.emplace_back([this] { Work(); });
  }

  // Answers all that is queued first.
  ~Batcher() {
    const absl::MutexLock lock(mutex_);
    stopping_ = true;
  }

  // Validate a request before this, so that it cannot fail its neighbours. A full queue answers at
  // once with OVERLOADED. What `still_wanted` refers to must live until the answer comes.
  std::future<Result> Submit(Request request, StillWanted still_wanted) {
    std::promise<Result> promise;
    std::future<Result> future = promise.get_future();
    const absl::MutexLock lock(mutex_);
    if (queue_.size() >= options_.max_queue_size) {
      promise.set_value(Overloaded("batch", absl::StrCat(queue_.size(), " requests are waiting")));
    } else {
      queue_.push_back(
          {std::move(request), std::move(still_wanted), std::move(promise), absl::Now()});
      queue_size_.Set(queue_.size());
    }
    return future;
  }

 private:
  struct Item {
    Request request;
    StillWanted still_wanted;
    std::promise<Result> promise;
    absl::Time submit_time;
  };

  void Work() {
    for (std::vector<Item> items; !(items = Take()).empty();) Run(std::move(items));
  }

  // Returns nothing only when it is time to stop.
  std::vector<Item> Take() {
    const auto has_news = [this] {
      mutex_.AssertReaderHeld();
      return stopping_ || !queue_.empty();
    };
    const absl::MutexLock lock(mutex_, absl::Condition(&has_news));
    std::vector<Item> items;
    while (!queue_.empty() && items.size() < options_.max_batch_size) {
      items.push_back(std::move(queue_.front()));
      queue_.pop_front();
    }
    queue_size_.Set(queue_.size());
    return items;
  }

  void Run(std::vector<Item> items) {
    const absl::Time start = absl::Now();
    std::vector<Request> requests;
    std::vector<std::promise<Result>> promises;
    for (Item& item : items) {
      queue_seconds_.Observe(absl::ToDoubleSeconds(start - item.submit_time));
      if (absl::Status wanted = item.still_wanted(); !wanted.ok()) {
        item.promise.set_value(std::move(wanted));
        continue;
      }
      requests.push_back(std::move(item.request));
      promises.push_back(std::move(item.promise));
    }
    if (requests.empty()) return;

    std::vector<Result> results = process_(std::move(requests));
    ABSL_CHECK_EQ(results.size(), promises.size());
    batch_size_.Observe(results.size());
    compute_seconds_.Observe(absl::ToDoubleSeconds(absl::Now() - start));
    for (size_t i = 0; i < results.size(); ++i) promises[i].set_value(std::move(results[i]));
  }

  const Options options_;
  const Process process_;
  prometheus::Gauge& queue_size_ = metrics::Gauge("misa_batch_queue_size", "Requests that wait.");
  prometheus::Histogram& batch_size_ = metrics::Sizes("misa_batch_size", "Requests in a batch.");
  prometheus::Histogram& queue_seconds_ =
      metrics::Seconds("misa_batch_queue_seconds", "How long a request waited for its batch.");
  prometheus::Histogram& compute_seconds_ =
      metrics::Seconds("misa_batch_compute_seconds", "How long a batch took.");

  absl::Mutex mutex_;
  std::deque<Item> queue_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;

  std::vector<std::jthread> workers_;  // Last, so that they end before the rest is destroyed.
};

}  // namespace misa

#endif  // MISA_COMMON_BATCHING_BATCHER_H_

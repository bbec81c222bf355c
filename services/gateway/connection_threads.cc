#include "services/gateway/connection_threads.h"

#include <system_error>
#include <utility>

namespace misa::gateway {

bool ConnectionThreads::Add(std::function<void()> serve) {
  Threads ended;  // Joined once the lock is released.
  const absl::MutexLock lock(mutex_);
  ended.swap(ended_);
  if (open_count_ >= 2 * max_count_) return false;
  if (running_.size() < max_count_) {
    const auto thread = running_.emplace(running_.end());
    try {
      *thread = std::jthread([this, thread] { Work(thread); });
    } catch (const std::system_error&) {  // The system has a limit of its own.
      running_.erase(thread);
      if (running_.empty()) return false;
    }
  }
  waiting_.push_back(std::move(serve));
  ++open_count_;
  return true;
}

bool ConnectionThreads::IsCrowded() const {
  const absl::MutexLock lock(mutex_);
  return open_count_ > max_count_ * 3 / 4;
}

void ConnectionThreads::Join() {
  const auto none_runs = [this] {
    mutex_.AssertReaderHeld();
    return running_.empty();
  };
  Threads ended;
  const absl::MutexLock lock(mutex_, absl::Condition(&none_runs));
  ended.swap(ended_);
}

void ConnectionThreads::Work(Threads::iterator self) {
  const absl::MutexLock lock(mutex_);
  while (!waiting_.empty()) {
    const std::function<void()> serve = std::move(waiting_.front());
    waiting_.pop_front();
    mutex_.unlock();
    serve();
    mutex_.lock();
    --open_count_;
  }
  ended_.splice(ended_.end(), running_, self);
}

}  // namespace misa::gateway

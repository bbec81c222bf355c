#include "services/gateway/access/open_calls.h"

namespace misa::gateway {

OpenCalls::Entry::Entry(OpenCalls& list, const std::stop_token& stop)
    : list_(list), on_stop_(stop, [this] { stop_.request_stop(); }) {
  const absl::MutexLock lock(list_.mutex_);
  list_.entries_.insert(this);
}

OpenCalls::Entry::~Entry() {
  const absl::MutexLock lock(list_.mutex_);
  list_.entries_.erase(this);
}

void OpenCalls::Entry::Amend(absl::FunctionRef<void(Grounds&)> amend) {
  const absl::MutexLock lock(list_.mutex_);
  amend(grounds_);
}

absl::Status OpenCalls::Entry::ending() const {
  if (!stop_.stop_requested()) return absl::OkStatus();
  const absl::MutexLock lock(list_.mutex_);
  return ending_;
}

void OpenCalls::End(absl::FunctionRef<bool(const Grounds&)> picks, const absl::Status& why) {
  const absl::MutexLock lock(mutex_);
  for (Entry* entry : entries_) {
    if (!picks(entry->grounds_)) continue;
    entry->ending_.Update(why);
    entry->stop_.request_stop();
  }
}

}  // namespace misa::gateway

#ifndef MISA_SERVICES_GATEWAY_CONNECTION_THREADS_H_
#define MISA_SERVICES_GATEWAY_CONNECTION_THREADS_H_

#include <deque>
#include <functional>
#include <list>
#include <thread>

#include "absl/synchronization/mutex.h"

namespace misa::gateway {

// Gives each HTTP connection a thread for as long as it is open. Thread-safe.
//
// The library's own pool either keeps all its threads for good or, if told to grow, can leave a
// burst of connections waiting behind one thread that it took for idle.
class ConnectionThreads {
 public:
  // As many again may wait for a thread.
  explicit ConnectionThreads(size_t max_count) : max_count_(max_count) {}
  ~ConnectionThreads() { Join(); }

  // False if there is no room, even to wait.
  bool Add(std::function<void()> serve);

  // Whether most threads are taken, so that a connection should not be kept for its next request.
  bool IsCrowded() const;

  // Waits until every connection has been served.
  void Join();

 private:
  using Threads = std::list<std::jthread>;

  void Work(Threads::iterator self);

  const size_t max_count_;
  mutable absl::Mutex mutex_;
  std::deque<std::function<void()>> waiting_ ABSL_GUARDED_BY(mutex_);
  size_t open_count_ ABSL_GUARDED_BY(mutex_) = 0;  // Waiting or being served.
  Threads running_ ABSL_GUARDED_BY(mutex_);
  Threads ended_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace misa::gateway

#endif  // MISA_SERVICES_GATEWAY_CONNECTION_THREADS_H_

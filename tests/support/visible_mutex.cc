// Replaces Abseil's Mutex and Notification in a program built for ThreadSanitizer.
//
// The packaged Abseil is not instrumented, so the sanitizer cannot see its locks, and would report
// everything that they guard. These slow definitions take the library's place when the program is
// linked. They use only atomics, whose ordering the sanitizer does follow.

#include <thread>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"

namespace absl {
namespace {

// A mutex's word holds this, or else the number of its readers.
constexpr intptr_t kHeldByWriter = -1;

void Pause() { std::this_thread::sleep_for(std::chrono::microseconds(50)); }

}  // namespace

bool Mutex::try_lock() {
  intptr_t free = 0;
  return mu_.compare_exchange_strong(free, kHeldByWriter, std::memory_order_acquire,
                                     std::memory_order_relaxed);
}

bool Mutex::try_lock_shared() {
  intptr_t readers = mu_.load(std::memory_order_relaxed);
  return readers != kHeldByWriter &&
         mu_.compare_exchange_strong(readers, readers + 1, std::memory_order_acquire,
                                     std::memory_order_relaxed);
}

void Mutex::lock() {
  while (!try_lock()) Pause();
}

void Mutex::lock_shared() {
  while (!try_lock_shared()) Pause();
}

void Mutex::unlock() { mu_.store(0, std::memory_order_release); }
void Mutex::unlock_shared() { mu_.fetch_sub(1, std::memory_order_release); }

bool Mutex::AwaitCommon(const Condition& cond, synchronization_internal::KernelTimeout t) {
  const bool is_writer = mu_.load(std::memory_order_relaxed) == kHeldByWriter;
  const int64_t deadline = t.MakeAbsNanos();
  while (!cond.Eval()) {
    if (t.has_timeout() && GetCurrentTimeNanos() >= deadline) return false;
    is_writer ? unlock() : unlock_shared();
    Pause();
    is_writer ? lock() : lock_shared();
  }
  return true;
}

bool Mutex::LockWhenCommon(const Condition& cond, synchronization_internal::KernelTimeout t,
                           bool write) {
  write ? lock() : lock_shared();
  return AwaitCommon(cond, t);
}

void Mutex::AssertHeld() const {}
void Mutex::AssertReaderHeld() const {}

#ifdef ABSL_HAVE_THREAD_SANITIZER
void Mutex::Dtor() {}
#endif

void Notification::Notify() { notified_yet_.store(true, std::memory_order_release); }

void Notification::WaitForNotification() const {
  static_cast<void>(WaitForNotificationWithTimeout(InfiniteDuration()));
}

bool Notification::WaitForNotificationWithTimeout(Duration timeout) const {
  const Time deadline = Now() + timeout;
  while (!HasBeenNotified() && Now() < deadline) Pause();
  return HasBeenNotified();
}

}  // namespace absl

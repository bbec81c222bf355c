#ifndef MISA_COMMON_BASE_SLEEP_H_
#define MISA_COMMON_BASE_SLEEP_H_

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "absl/time/time.h"

namespace misa {

// Sleeps for `duration` and returns true, or returns false as soon as a stop is requested.
inline bool SleepUnlessStopped(absl::Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, absl::ToChronoNanoseconds(duration),
                                                 [&] { return stop.stop_requested(); });
}

}  // namespace misa

#endif  // MISA_COMMON_BASE_SLEEP_H_

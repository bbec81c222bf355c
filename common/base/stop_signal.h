#ifndef MISA_COMMON_BASE_STOP_SIGNAL_H_
#define MISA_COMMON_BASE_STOP_SIGNAL_H_

#include <stop_token>
#include <thread>

namespace misa {

// Turns SIGINT, SIGTERM and SIGHUP into a request to stop. Make it before any other thread starts,
// since threads inherit the signal mask that it sets.
class StopSignal {
 public:
  StopSignal();

  std::stop_token token() const { return source_.get_token(); }

  // Blocks until a signal has come.
  void Wait() const;

 private:
  std::stop_source source_;
  std::jthread listener_;
};

}  // namespace misa

#endif  // MISA_COMMON_BASE_STOP_SIGNAL_H_

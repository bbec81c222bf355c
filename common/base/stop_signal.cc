#include "common/base/stop_signal.h"

#include <csignal>

#include "common/base/sleep.h"

namespace misa {

StopSignal::StopSignal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // A blocked signal arrives even if it is ignored, which would defeat nohup.
  struct sigaction on_hangup = {};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  listener_ = std::jthread([this, signals](const std::stop_token& destroyed) {
    const timespec patience = absl::ToTimespec(absl::Milliseconds(200));
    while (!destroyed.stop_requested() && !source_.stop_requested()) {
      if (sigtimedwait(&signals, nullptr, &patience) > 0) source_.request_stop();
    }
  });
}

void StopSignal::Wait() const {
  while (SleepUnlessStopped(absl::Hours(24), token())) {
  }
}

}  // namespace misa

#include "services/anomaly/model/signals.h"

namespace misa::anomaly {

Evidence Strongest(Kind kind, const PerSignal<double>& readings,
                   const PerSignal<double>& thresholds) {
  Evidence strongest;
  for (int signal = 0; signal < kSignalCount; ++signal) {
    if (kKindOf[signal] != kind || thresholds[signal] == kNever) continue;
    const double strength = readings[signal] / thresholds[signal];
    if (strength > strongest.strength) strongest = {static_cast<Signal>(signal), strength};
  }
  return strongest;
}

Gate::Change Gate::Update(Kind kind, absl::Time time, double strength) {
  if (strength >= kCalmStrength) {
    last_stirred_ = time;
    if (!onset_) onset_ = time;
    if (is_open_ || strength < 1) return Change::kNone;
    is_open_ = true;
    return Change::kOpened;
  }
  // Stillness falls only once the animal has clearly moved on, and a tag says when its signal is
  // off.
  const bool clears_at_once = kind == Kind::kStationary || kind == Kind::kMortalitySignal;
  if (is_open_ && !clears_at_once && time - last_stirred_ < absl::Hours(7 * 24)) {
    return Change::kNone;
  }
  const bool was_open = is_open_;
  *this = {};
  return was_open ? Change::kCleared : Change::kNone;
}

}  // namespace misa::anomaly

// The measures that can raise an alert, and the gate that turns them into episodes.

#ifndef MISA_SERVICES_ANOMALY_MODEL_SIGNALS_H_
#define MISA_SERVICES_ANOMALY_MODEL_SIGNALS_H_

#include <array>
#include <limits>
#include <optional>

#include "absl/time/time.h"

#include "services/anomaly/model/episode.h"

namespace misa::anomaly {

// Each has a reading in its own unit, which is larger the more unusual the animal is.
enum Signal {
  kStillTight,  // Hours within the tag's error of one spot.
  kStillLoose,  // Hours within five times that, for a tag that lies under trees or rocks.
  kMortality,   // 1 while the tag's own signal is on.
  kDistance,    // Kilometres from any known place.
  kLate,        // Days behind the animals that were here.
  kEarly,       // Days ahead of them.
  kPace,        // Kilometres in a day.
  kPattern,     // The autoencoder's error.
  kJump,        // 1 for a fix that the animal cannot have reached.
  kSignalCount,
};

inline constexpr std::array kStillSignals = {kStillTight, kStillLoose};
inline bool IsStillness(Signal signal) { return signal <= kStillLoose; }

template <typename T>
using PerSignal = std::array<T, kSignalCount>;

inline constexpr PerSignal<Kind> kKindOf = {
    Kind::kStationary, Kind::kStationary, Kind::kMortalitySignal, Kind::kOffRoute,   Kind::kTiming,
    Kind::kTiming,     Kind::kMovement,   Kind::kMovement,        Kind::kImplausible};

// The threshold of a signal that is not in use.
inline constexpr double kNever = std::numeric_limits<double>::max();

inline constexpr PerSignal<double> kPlainThresholds = {48,     120,    1,      kNever, kNever,
                                                       kNever, kNever, kNever, 1};

// A reading over its threshold.
struct Evidence {
  Signal signal = kSignalCount;  // That value where no signal has a reading.
  double strength = 0;
};

// The strongest of the signals of one kind.
Evidence Strongest(Kind kind, const PerSignal<double>& readings,
                   const PerSignal<double>& thresholds);

// Opens when the strength reaches 1, and clears once it has stayed under half of that for a while.
// So a reading that hovers at its threshold makes one episode.
class Gate {
 public:
  enum class Change { kNone, kOpened, kCleared };

  static constexpr double kCalmStrength = 0.5;

  Change Update(Kind kind, absl::Time time, double strength);

  bool is_open() const { return is_open_; }

  // When the strength last rose above calm. Only while it is open.
  absl::Time onset() const { return *onset_; }

  friend void Transfer(auto& archive, Gate& gate) {
    archive(gate.is_open_, gate.onset_, gate.last_stirred_);
  }

 private:
  bool is_open_ = false;
  std::optional<absl::Time> onset_;
  absl::Time last_stirred_;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_SIGNALS_H_

// What the detector finds.

#ifndef MISA_SERVICES_ANOMALY_MODEL_EPISODE_H_
#define MISA_SERVICES_ANOMALY_MODEL_EPISODE_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

#include "common/track/track.h"

namespace misa::anomaly {

enum class Kind {
  kStationary,       // Dead, trapped, or a dropped tag.
  kOffRoute,         // Far from where the population and the animal itself have been.
  kTiming,           // In a usual place, but late or early.
  kMovement,         // Moving in an unusual way.
  kSilent,           // No fix for much longer than the tag's duty cycle explains.
  kImplausible,      // Fixes that the animal cannot have reached.
  kMortalitySignal,  // The tag's own, which is news even if the animal is already stationary.
};

inline constexpr std::array kKinds = {Kind::kStationary,     Kind::kOffRoute, Kind::kTiming,
                                      Kind::kMovement,       Kind::kSilent,   Kind::kImplausible,
                                      Kind::kMortalitySignal};

// Those that are inferred from how the animal moves. They share the false-alert rate.
inline constexpr std::array kAnimalKinds = {Kind::kStationary, Kind::kOffRoute, Kind::kTiming,
                                            Kind::kMovement};

// "stationary", "off route" and so on.
std::string_view NameOf(Kind kind);

// One input behind an episode. Its numbers are finite, and none is a coordinate.
struct Driver {
  std::string input;  // In words, such as "time within 30 m" or "battery voltage".
  std::string unit;   // Of `seen` and `expected`, such as "h" or "km". May be empty.
  double seen = 0;
  double expected = 0;
  double share = 0;  // Of the score, from 0 to 1. It is 0 for a reading that is only shown.

  bool operator==(const Driver&) const = default;
};

// One spell of one kind of trouble. An animal has at most one open episode of each kind, and `kind`
// and `start_time` tell an episode from the animal's others. Everything but `clear_time` is as it
// was at `detect_time`, and never changes.
struct Episode {
  Kind kind = Kind::kStationary;
  absl::Time start_time;
  // The first fix at which it could be raised. For a silent tag, when the wait became too long.
  absl::Time detect_time;
  std::optional<absl::Time> clear_time;  // The fix that gave the all-clear.
  double score = 0;                      // The evidence over its threshold, so at least 1.
  Fix last_fix;                          // The last believable one at `detect_time`.
  std::vector<Driver> drivers;           // The largest share first.
  std::string explanation;  // What was seen, what was expected, and what to check. No coordinates.

  bool operator==(const Episode&) const = default;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_EPISODE_H_

#ifndef MISA_SERVICES_ANOMALY_MODEL_MONITOR_H_
#define MISA_SERVICES_ANOMALY_MODEL_MONITOR_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/track/sensors.h"
#include "common/track/track.h"
#include "services/anomaly/model/detector.h"
#include "services/anomaly/model/episode.h"

namespace misa::anomaly {

// Watches one animal, fix by fix. It keeps a summary of bounded size, so a fix costs the same
// however long the track. Not thread-safe. A copy carries on by itself.
class Monitor {
 public:
  // If the detector learned from a track named `animal`, it ignores that track, which would make
  // anything that the animal did look normal. It also knows a track by its first fix.
  explicit Monitor(Detector detector, std::string_view animal = "");

  Monitor(const Monitor& other);
  Monitor(Monitor&& other) noexcept;
  Monitor& operator=(const Monitor& other);
  Monitor& operator=(Monitor&& other) noexcept;
  ~Monitor();

  // Returns the episodes that this fix opened (no `clear_time`) or cleared. A silence that it ends
  // comes once, already cleared. Ignores a fix that is not later than the one before.
  std::vector<Episode> Observe(const Fix& fix, const TagReadings& readings = {});

  // In the order of kKinds. Never a silence: ask Silence().
  std::vector<Episode> OpenEpisodes() const;

  // The episode that begins if no fix comes before its `detect_time`. So the tag is silent at T if
  // `detect_time` < T, and the next fix then returns this very episode, cleared. Empty before the
  // first fix.
  std::optional<Episode> Silence() const;

  // The infinite past before the first fix.
  absl::Time last_fix_time() const;

  // All that it remembers, in at most about 50 kB. Restored with the same detector, it carries on
  // exactly as this one would. With another, it keeps the animal's history and open episodes, and
  // judges later fixes by the new norms.
  std::string Save() const;

  // Fails with MONITOR_DAMAGED or MONITOR_FORMAT_UNSUPPORTED, and is safe on any bytes.
  static absl::StatusOr<Monitor> Restore(Detector detector, std::string_view bytes);

 private:
  struct State;

  absl::Time SilenceDeadline() const;

  Detector detector_;
  std::unique_ptr<State> state_;
};

// Every episode that a new Monitor finds in `fixes`, once each, by `detect_time`. `readings` has
// one entry for each fix, or none.
std::vector<Episode> Detect(const Detector& detector, std::string_view animal,
                            absl::Span<const Fix> fixes,
                            absl::Span<const TagReadings> readings = {});

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_MONITOR_H_

// Sums a track up once a day, and describes the latest days to the autoencoder.

#ifndef MISA_SERVICES_ANOMALY_MODEL_DAYS_H_
#define MISA_SERVICES_ANOMALY_MODEL_DAYS_H_

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "services/anomaly/model/tag.h"
#include "services/anomaly/model/trail.h"

namespace misa::anomaly {

// The autoencoder reconstructs these. Distances are logarithms of kilometres a day.
enum Feature {
  kStep,      // From the day before.
  kRange,     // The farthest that it went from there.
  kTurn,      // The cosine of the change of heading.
  kOwnRange,  // kRange less the animal's own recent mean.
  kEast,      // These two are the heading, shortened where the step is less than a site.
  kNorth,
  kFeatureCount,
};

// It is also told the date, and how well the tag sampled the day, which it need not reconstruct.
inline constexpr int kContextCount = 4;
inline constexpr int kInputCount = kFeatureCount + kContextCount;
inline constexpr int kWindowDays = 10;

using DayInputs = std::array<float, kInputCount>;   // The features, then the context.
using Window = std::array<DayInputs, kWindowDays>;  // Days with a fix, the oldest first.

// Undoes the logarithm of kStep or kRange.
double FeatureToKm(double feature);

class DayLog {
 public:
  // Takes a believable fix. True if it is the first of its UTC day, which makes an entry.
  bool Observe(const Fix& fix, double site_km);

  // These describe the latest entry.
  int day() const { return DayOf(time_); }
  Point place() const { return Point::Of(place_); }
  double km_per_day() const { return km_per_day_; }

  // Empty until there are enough entries with no long gap.
  std::optional<Window> window() const;

  friend void Transfer(auto& archive, DayLog& log) {
    archive(log.last_fixes_, log.time_, log.place_, log.heading_, log.km_per_day_, log.range_km_,
            log.fix_count_, log.own_range_, log.inputs_);
  }

 private:
  geo::Vector SteadyPlace(const Fix& fix);
  void Describe(absl::Time time, geo::Vector place, double site_km);

  std::vector<Fix> last_fixes_;  // At most three.
  absl::Time time_;
  geo::Vector place_;
  geo::Vector heading_;
  double km_per_day_ = 0;
  double range_km_ = 0;     // Since the latest entry.
  uint32_t fix_count_ = 0;  // The same.
  FadingMean own_range_;
  std::vector<DayInputs> inputs_;  // At most kWindowDays.
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_DAYS_H_

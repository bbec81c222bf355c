// What is usual for one tag: its duty cycle, its accuracy, its sensors, and which fixes to believe.

#ifndef MISA_SERVICES_ANOMALY_MODEL_TAG_H_
#define MISA_SERVICES_ANOMALY_MODEL_TAG_H_

#include <optional>

#include "absl/time/time.h"

#include "common/track/sensors.h"
#include "common/track/track.h"
#include "services/anomaly/model/trail.h"

namespace misa::anomaly {

// What a study's tags are like. The defaults suit any GPS tag on any animal.
struct TagNorms {
  friend void Transfer(auto& archive, TagNorms& norms) {
    archive(norms.error_m, norms.max_speed_kmh, norms.gap_hours);
  }

  double error_m = 10;  // Stands in where a fix gives none.
  double max_speed_kmh = 200;
  double gap_hours = 48;  // The longest usual wait for a fix, until a tag has shown its own.
};

// A mean in which old values fade.
class FadingMean {
 public:
  void Add(double value, double kept = 1);
  std::optional<double> value() const;

  friend void Transfer(auto& archive, FadingMean& mean) { archive(mean.sum_, mean.weight_); }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

struct SensorMeans {
  void Add(const TagReadings& readings, double kept = 1);

  friend void Transfer(auto& archive, SensorMeans& means) {
    archive(means.activity, means.temperature_celsius, means.battery_volts);
  }

  FadingMean activity;
  FadingMean temperature_celsius;
  FadingMean battery_volts;
};

// A fix that the animal cannot have reached from the last believable one.
struct Jump {
  double km = 0;
  double hours = 0;
};

class Tag {
 public:
  // `fix` is later than the one before. Returns the jump if the fix is not to be believed.
  std::optional<Jump> Observe(const TagNorms& norms, const Fix& fix, const TagReadings& readings);

  // Of any fix, believed or not. Empty before the first, and then the rest means nothing.
  std::optional<absl::Time> last_time() const { return last_time_; }
  const Fix& last_good_fix() const { return last_good_fix_; }

  // The longest wait for a fix that the tag's schedule, or its habit of missing fixes, explains.
  double UsualGapHours(const TagNorms& norms) const;

  // About that of its better fixes.
  double error_m() const { return error_m_; }

  bool signals_mortality() const { return signals_mortality_; }
  const SensorMeans& usual() const { return usual_; }    // Over about a month.
  const SensorMeans& recent() const { return recent_; }  // Over about half a day.

  friend void Transfer(auto& archive, Tag& tag) {
    archive(tag.last_time_, tag.last_good_fix_, tag.last_doubted_fix_, tag.doubted_count_,
            tag.gap_hours_, tag.prior_weight_, tag.error_m_, tag.signals_mortality_, tag.usual_,
            tag.recent_);
  }

 private:
  void NoteGap(const TagNorms& norms, double hours);
  std::optional<Jump> Judge(const TagNorms& norms, const Fix& fix);

  std::optional<absl::Time> last_time_;
  Fix last_good_fix_;
  Fix last_doubted_fix_;
  uint8_t doubted_count_ = 0;  // The latest fixes that agree with each other, and not the track.
  double gap_hours_ = 0;
  double prior_weight_ = 1;  // Of TagNorms::gap_hours.
  double error_m_ = 0;
  bool signals_mortality_ = false;
  SensorMeans usual_;
  SensorMeans recent_;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_TAG_H_

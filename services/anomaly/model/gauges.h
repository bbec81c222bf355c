#ifndef MISA_SERVICES_ANOMALY_MODEL_GAUGES_H_
#define MISA_SERVICES_ANOMALY_MODEL_GAUGES_H_

#include <optional>
#include <string>
#include <vector>

#include "services/anomaly/model/days.h"
#include "services/anomaly/model/model.h"
#include "services/anomaly/model/stillness.h"
#include "services/anomaly/model/timing.h"

namespace misa::anomaly {

// What one fix brought. The parts about the day are set only by the fix that begins one, and only
// that fix can raise their readings.
struct Findings {
  std::optional<Jump> jump;
  std::vector<Rest> ended_rests;
  bool begins_day = false;
  Timing timing;
  Surprise surprise;
};

// Turns one animal's fixes into the signals' readings. It knows nothing of thresholds, so one pass
// over a track serves to try any number of them.
class Gauges {
 public:
  explicit Gauges(std::string animal = "") : animal_(std::move(animal)) {}

  // Whether a fix is valid, and later than the one before. Observe() takes no other.
  bool Accepts(const Fix& fix) const;
  Findings Observe(const Model& model, const Fix& fix, const TagReadings& readings);

  const PerSignal<double>& readings() const { return readings_; }
  const Tag& tag() const { return tag_; }
  const DayLog& days() const { return days_; }
  const Bout& bout(Signal signal) const { return (signal == kStillLoose ? loose_ : tight_).bout(); }

  // For days on end, whether or not that is usual here.
  bool is_long_still() const { return tight_.bout().hours >= 72; }

  friend void Transfer(auto& archive, Gauges& gauges) {
    archive(gauges.animal_, gauges.tag_, gauges.tagging_site_, gauges.tight_, gauges.loose_,
            gauges.rests_, gauges.past_week_, gauges.days_, gauges.trail_, gauges.readings_);
  }

 private:
  void Introduce(const Atlas& atlas, const Fix& fix);
  void ReadStillness(const Atlas& atlas, int self, const Fix& fix, const TagReadings& readings,
                     Findings& findings);
  void ReadDay(const Model& model, int self, Findings& findings);
  double StrayKm(const Atlas& atlas, int self) const;

  std::string animal_;
  Tag tag_;
  Point tagging_site_;
  Stillness tight_{/*is_loose=*/false};
  Stillness loose_{/*is_loose=*/true};
  std::vector<Rest> rests_;  // The latest.
  std::vector<Fix> past_week_;
  DayLog days_;
  Trail trail_;  // The latest years.
  PerSignal<double> readings_ = {};
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_GAUGES_H_

// Measures how long an animal has stayed in one spot.

#ifndef MISA_SERVICES_ANOMALY_MODEL_STILLNESS_H_
#define MISA_SERVICES_ANOMALY_MODEL_STILLNESS_H_

#include <optional>

#include "absl/time/time.h"

#include "services/anomaly/model/atlas.h"
#include "services/anomaly/model/tag.h"

namespace misa::anomaly {

// Anything shorter is a night's sleep.
inline constexpr double kLeastRestHours = 24;

// For a good GPS tag.
inline constexpr double kTightRadiusM = 40;
inline constexpr double kLooseRadiusM = 200;

// A run of fixes within one radius.
struct Bout {
  enum class Sensors { kSayNothing, kAgree, kDisagree };

  geo::Vector center() const { return (1 / geo::Length(sum)) * sum; }

  // The sensors agree if the activity has all but ceased, or the tag has cooled by 10 degrees. They
  // disagree if the animal is at least half as active as before.
  Sensors SensorsSay() const;

  // The reading: `hours`, less if the radius is wide or the sensors disagree, and 0 while the bout
  // is no longer than a usual rest. If the sensors agree it is doubled, and no rest excuses it.
  double Reading() const;

  friend void Transfer(auto& archive, Bout& bout) {
    archive(bout.start, bout.last_time, bout.sum, bout.fix_count, bout.stray_cost,
            bout.last_strayed, bout.radius_m, bout.coarseness, bout.hours, bout.usual_rest_hours,
            bout.at_haunt, bout.before, bout.during);
  }

  absl::Time start;
  absl::Time last_time;
  geo::Vector sum;  // Of the places.
  uint32_t fix_count = 0;
  uint32_t stray_cost = 0;  // In fixes: lone ones outside the radius are put down to error.
  bool last_strayed = false;
  double radius_m = 0;
  double coarseness = 1;                   // The radius over that for a good GPS tag.
  double hours = 0;                        // A gap between fixes counts for at most two days.
  std::optional<double> usual_rest_hours;  // Here and now. Set once the bout is long enough to ask.
  bool at_haunt = false;                   // Set with `usual_rest_hours`.
  SensorMeans before;
  SensorMeans during;
};

// Tells whether an animal has left a spot, which one or two bad fixes do not prove.
class Departure {
 public:
  // True once four more fixes have been away than have been back.
  bool Vote(bool is_away);

  friend void Transfer(auto& archive, Departure& departure) { archive(departure.lead_); }

 private:
  uint8_t lead_ = 0;
};

// Follows the bouts at one radius, which widens with the tag's error.
class Stillness {
 public:
  struct Setting {
    const Atlas& atlas;
    int self = Atlas::kStranger;
    absl::Span<const Rest> own_rests;
    absl::Span<const Fix> past_week;  // Evenly thinned.
    const Tag& tag;
  };

  explicit Stillness(bool is_loose) : is_loose_(is_loose) {}

  // Returns the rest that this fix shows to be over, if there is one.
  std::optional<Rest> Observe(const Setting& setting, const Fix& fix, const TagReadings& readings);

  // The present bout, or a stronger one whose spot the animal has not yet clearly left. So bad
  // fixes from a tag that lies on the ground do not end its episode.
  const Bout& bout() const;

  friend void Transfer(auto& archive, Stillness& stillness) {
    archive(stillness.present_, stillness.held_, stillness.departure_);
  }

 private:
  void Begin(const Setting& setting, const Fix& fix);
  void Extend(const Setting& setting, const Fix& fix, const TagReadings& readings);
  Rest AsRest(const Bout& bout) const;

  bool is_loose_;
  Bout present_;
  std::optional<Bout> held_;
  Departure departure_;  // From `held_`.
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_STILLNESS_H_

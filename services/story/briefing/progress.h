// How far an animal has got, by what is known so far. Pure functions.
//
// Seasons call a stay a residence only once it has lasted a month, which is too late for news. So
// an animal has also arrived when it is back in an earlier range of its own, or has made a long
// stop.

#ifndef MISA_SERVICES_STORY_BRIEFING_PROGRESS_H_
#define MISA_SERVICES_STORY_BRIEFING_PROGRESS_H_

#include <optional>
#include <vector>

#include "absl/time/time.h"

#include "common/geo/sphere.h"
#include "common/track/seasons.h"
#include "misa/v1/briefing.pb.h"
#include "services/story/briefing/dossier.h"

namespace misa::story {

// A quarter of the shortest residence.
absl::Duration LongStop(const SeasonScales& scales);

// When the tag is overdue, unless another fix comes.
absl::Time SilenceDeadline(const Dossier& dossier);

// Since when the animal is no longer tracked, if that is so by `now`.
std::optional<absl::Time> EndOfTracking(const Dossier& dossier, absl::Time now);

struct Departure {
  absl::Time time;
  geo::LatLng place;
  std::optional<absl::Duration> stop;  // How long it had paused, if it left no residence.
};

struct Arrival {
  enum class Kind { kResidence, kEarlierRange, kLongStop };

  Kind kind = Kind::kResidence;
  absl::Time time;
  absl::Time news_time;  // When it became one.
  geo::LatLng place;
  double distance_km = 0;  // From where the journey began.
  absl::Duration duration;
  absl::Time earlier_time;  // For kEarlierRange: when it last left there.
};

struct Progress {
  v1::AnimalStatus::State state = v1::AnimalStatus::STATE_UNKNOWN;  // Never silent or ended.
  absl::Time since;
  std::optional<Departure> departure;  // The latest.
  std::optional<Arrival> arrival;      // Only while it is still there.
  std::vector<geo::LatLng> goals;      // On a journey: its earlier ranges, other than the last.
};

Progress FindProgress(const Dossier& dossier, const SeasonScales& scales);

// What the forecast says of the animal's next change: an arrival if it is under way, and otherwise
// a departure.
struct Outlook {
  bool is_arrival = false;
  double probability = 0;
  absl::Time time;    // The median of the paths in which it happens.
  geo::LatLng place;  // Where that path arrives, or from where the animal leaves.
};

// A path has a place for each day after the last fix. To tell a long stop, it must go on for
// LongStop() beyond the horizon. Empty if the change happens in none of them.
using DailyPath = std::vector<geo::LatLng>;
std::optional<Outlook> FindOutlook(const Dossier& dossier, const Progress& progress,
                                   const std::vector<DailyPath>& paths, int horizon_days,
                                   const SeasonScales& scales);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_BRIEFING_PROGRESS_H_

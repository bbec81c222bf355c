// Splits a track into residences and journeys, by distances and durations alone. No calendar or
// compass enters, so an animal of either hemisphere, or of no fixed habits, gets a true answer.

#ifndef MISA_COMMON_TRACK_SEASONS_H_
#define MISA_COMMON_TRACK_SEASONS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/geo/sphere.h"
#include "common/track/track.h"

namespace misa {

// How long and how far a study's animals must stay and go.
struct SeasonScales {
  bool operator==(const SeasonScales&) const = default;

  double residence_days = 30;  // The shortest stay that is a residence.
  double range_km = 25;        // How far from its middle an animal may range during a stay.
  double stopover_days = 2;    // The shortest stay that is a stopover.
  double journey_km = 50;      // The shortest move that is a journey.
};

// Fails with INVALID_SEASON_SCALES unless FindSeasons() can work with them.
absl::Status CheckScales(const SeasonScales& scales);

// The numbers are those of the API.
enum class SeasonKind {
  kResidence = 1,
  kMigration = 2,   // A journey that an earlier or a later one reverses.
  kDispersal = 3,   // A journey one way: a year after it left, the animal had not come back.
  kUnfinished = 4,  // A journey with no arrival, or with no return as yet.
  kRoaming = 5,     // It neither settled nor went anywhere in particular, as a nomad does.
  kUnknown = 6,     // The tag was silent for too long to tell, or the track is too short.
};

// "residence", "migration" and so on.
std::string_view NameOf(SeasonKind kind);

// A pause in a journey, from the first fix there to the last.
struct Stopover {
  bool operator==(const Stopover&) const = default;

  absl::Time start;
  absl::Time end;
  geo::LatLng place;  // Its middle.
};

struct Season {
  bool is_journey() const {
    return kind == SeasonKind::kMigration || kind == SeasonKind::kDispersal ||
           kind == SeasonKind::kUnfinished;
  }
  absl::Duration duration() const { return end - start; }
  double distance_km() const { return geo::DistanceKm(origin, destination); }
  bool operator==(const Season&) const = default;

  SeasonKind kind = SeasonKind::kUnknown;
  absl::Time start;         // A journey's departure: the last fix in the range that it leaves.
  absl::Time end;           // A journey's arrival: the first fix in the range that it reaches.
  bool open_start = false;  // The fixes begin here, so the season may have begun earlier.
  bool open_end = false;    // The fixes end here, so it may have gone on.
  bool start_corrected = false;
  bool end_corrected = false;
  geo::LatLng origin;  // For a residence, and for a journey from or to it, its middle.
  geo::LatLng destination;
  double path_km = 0;  // At one fix a day, so that tags of different rates compare.
  int64_t fix_count = 0;
  absl::Duration longest_gap;
  std::vector<Stopover> stopovers;  // Only of a journey.
};

// A user's word on when a journey began or ended. It names no journey, since new fixes may move
// any of them: a departure is that of the journey under way at `time` or else of the next, and an
// arrival is that of the journey under way or else of the one before.
struct SeasonCorrection {
  // The numbers are stored, and are those of the API.
  enum class Boundary { kDeparture = 1, kArrival = 2 };

  bool operator==(const SeasonCorrection&) const = default;

  Boundary boundary = Boundary::kDeparture;
  absl::Time time;
};

// How far beyond a journey a correction may lie. It keeps one whose journey has gone, as after a
// change of scales, from taking hold of another.
inline constexpr int kMaxCorrectionDays = 120;

// The seasons of one animal, from its first fix to its last, each starting when the one before
// ends. `fixes` are in strictly increasing time. Corrections apply in their order, and one that
// fits no journey is ignored.
//
// This looks at the whole track, so later fixes can change earlier seasons: a stopover becomes a
// residence once it has lasted long enough. A causal caller passes only the fixes up to its time.
std::vector<Season> FindSeasons(absl::Span<const Fix> fixes, const SeasonScales& scales = {},
                                absl::Span<const SeasonCorrection> corrections = {});

// The journey that has this correction, or null if it was ignored or overruled.
const Season* FindCorrected(absl::Span<const Season> seasons, const SeasonCorrection& correction);

}  // namespace misa

#endif  // MISA_COMMON_TRACK_SEASONS_H_

#ifndef MISA_SERVICES_MEMORY_JOURNEYS_JOURNEY_H_
#define MISA_SERVICES_MEMORY_JOURNEYS_JOURNEY_H_

#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/track/seasons.h"
#include "common/track/stays.h"

namespace misa::memory {

// Fixes that are closer in time than this add nothing to a journey.
inline constexpr absl::Duration kJourneyFixSpacing = absl::Hours(1);

// A season that is a journey, with its path and with what came after it.
struct Journey {
  Season season;

  // From the origin to the destination: at least two waypoints. A journey with no arrival is taken
  // up to the start of any stopover that its fixes end in, since that may be its destination.
  std::vector<Waypoint> path;

  absl::Time stay_end;      // Up to when the animal is known to have stayed at the end of `path`.
  bool left_again = false;  // Whether another journey began then.
  bool ends_track = false;  // Whether the animal has no later fix.
  std::optional<absl::Time> resume_time;  // If a gap in the fixes began then, the first after it.
};

// The journeys among all of one animal's seasons, in order.
std::vector<Journey> FindJourneys(absl::Span<const Season> seasons, absl::Span<const Fix> fixes);

inline constexpr int kVectorsPerJourney = 5;

// The unit vectors by which a journey is shortlisted: that of the whole, and then those of some of
// its openings, which a journey under way is like.
std::vector<std::vector<float>> VectorsOf(const Journey& journey);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEYS_JOURNEY_H_

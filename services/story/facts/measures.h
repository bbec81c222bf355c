// What a story measures on a track. Pure functions of fixes in rising time.

#ifndef MISA_SERVICES_STORY_FACTS_MEASURES_H_
#define MISA_SERVICES_STORY_FACTS_MEASURES_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/time/time.h"

#include "common/geo/sphere.h"
#include "common/track/seasons.h"
#include "common/track/track.h"

namespace misa::story {

// The fixes from `start` to `end`, both inclusive.
std::span<const Fix> FixesBetween(std::span<const Fix> fixes, absl::Time start, absl::Time end);

// The last fix of each UTC day.
std::vector<Fix> DailyFixes(std::span<const Fix> fixes);

// The journey that a story tells, or null if there is none. With a finite `begun_by` it is the last
// that had begun by then. Otherwise it is the latest, but one that is over and under half as long
// as the longest gives way to an earlier one. `is_live` says that the tag still reports.
const Season* ChooseJourney(std::span<const Season> seasons, absl::Time begun_by, bool is_live);

struct Leap {
  absl::Time start;
  double distance_km = 0;
};

// The greatest distance between two fixes that are at most 24 hours apart.
Leap FarthestInADay(std::span<const Fix> fixes);

struct HomeRange {
  Fix middle;            // The daily fix nearest to the median of them all.
  double radius_km = 0;  // Holds nine in ten of the daily fixes.
  Fix farthest;          // The daily fix farthest from the middle.
};

// `fixes` must not be empty.
HomeRange MeasureRange(std::span<const Fix> fixes);

// At most `max_count` of the fixes, which must be 2 or more: the first, the last, and those that
// matter most to the line's shape.
std::vector<Fix> ThinForMap(std::span<const Fix> fixes, size_t max_count);

// The value that `share` of `values` do not exceed. They must not be empty.
double QuantileOf(std::vector<double> values, double share);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_FACTS_MEASURES_H_

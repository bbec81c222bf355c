// The steps of FindSeasons() that decide when each season begins and ends.

#ifndef MISA_COMMON_TRACK_SEASON_OUTLINE_H_
#define MISA_COMMON_TRACK_SEASON_OUTLINE_H_

#include <vector>

#include "absl/time/time.h"

#include "common/track/seasons.h"
#include "common/track/stays.h"

namespace misa {

inline absl::Duration InDays(double count) { return absl::Hours(24) * count; }

// The seasons of a track with no long gap. They have only their kind, their times and whether those
// are open, and every journey is unfinished.
std::vector<Season> OutlineSeasons(Waypoints track, const SeasonScales& scales);

// Moves a boundary of an outline, if the correction fits one.
void ApplyCorrection(const SeasonCorrection& correction, std::vector<Season>& seasons);

}  // namespace misa

#endif  // MISA_COMMON_TRACK_SEASON_OUTLINE_H_

#ifndef MISA_SERVICES_ANOMALY_MODEL_SEASON_SCORE_H_
#define MISA_SERVICES_ANOMALY_MODEL_SEASON_SCORE_H_

#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/track/track.h"
#include "services/anomaly/model/detector.h"
#include "services/anomaly/model/episode.h"

namespace misa::anomaly {

struct Period {
  absl::Time start;
  absl::Time end;  // Included.
};

struct SeasonScore {
  // Each day counts by its strongest evidence over that evidence's threshold, and this is the mean
  // of the most unusual quarter of the days. So 1 means a quarter of the season at the level of an
  // alert. Scores from one detector compare across animals and seasons: sort them for a rank.
  double score = 0;
  Kind main_kind = Kind::kMovement;  // What gave most of it.
  int day_count = 0;                 // Days with a fix.
};

// One entry for each of `seasons`, empty where it holds no day's first fix. `track` is the animal's
// whole history, and a season's score rests on no fix later than its end.
std::vector<std::optional<SeasonScore>> ScoreSeasons(const Detector& detector, const Track& track,
                                                     absl::Span<const Period> seasons);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_SEASON_SCORE_H_

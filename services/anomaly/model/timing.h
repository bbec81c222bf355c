// Compares an animal's calendar with those of the animals that used the same site.

#ifndef MISA_SERVICES_ANOMALY_MODEL_TIMING_H_
#define MISA_SERVICES_ANOMALY_MODEL_TIMING_H_

#include <optional>

#include "services/anomaly/model/atlas.h"
#include "services/anomaly/model/trail.h"

namespace misa::anomaly {

// How the visits that others, and the animal itself in earlier years, paid to this site differ from
// its own. For lateness a "miss" is a visit that had ended by this date, and for earliness one that
// had not begun.
struct Mismatch {
  double days = 0;  // The reading: see CompareTiming().
  int visit_count = 0;
  int miss_count = 0;
  int least_days = 0;           // Of the misses, by how many days.
  double mean_days = 0;         // The same.
  std::optional<int> own_days;  // The same for its own last visit, if that was a miss.
  double own_share = 0;         // Of `days`, how much comes from its own visits.
};

struct Timing {
  int stay_days = 0;  // At this site so far, counted up to kTimingWindowDays.
  Mismatch late;
  Mismatch early;
};

inline constexpr int kTimingWindowDays = 60;

// `own` ends on `day`. Each visit counts the days that the visitor had spent away by this date, or
// was still to spend, and a day counts in full only if it was far away. So migrants that left for
// another continent weigh more than wanderers that moved to the next valley. The reading is the
// weighted mean over visits, shrunk towards 0 where they are few.
Timing CompareTiming(const Atlas& atlas, int self, const Trail& own, int day);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_TIMING_H_

// Learns what is normal in a population. The thresholds come later.

#ifndef MISA_SERVICES_ANOMALY_MODEL_NORMS_H_
#define MISA_SERVICES_ANOMALY_MODEL_NORMS_H_

#include <vector>

#include "absl/types/span.h"

#include "common/base/progress.h"
#include "services/anomaly/model/model.h"
#include "services/anomaly/model/thresholds.h"
#include "services/anomaly/model/training.h"

namespace misa::anomaly {

// With less than this the model stays the plain rules.
inline constexpr int kLeastAnimalCount = 2;
inline constexpr int kLeastDayCount = 180;  // With a fix, over all animals.

struct Norms {
  Model model;                // With the plain thresholds.
  std::vector<Trace> traces;  // Of each animal that it learned from, while held out.
  bool is_sample = false;     // Whether the study was too large to use whole.
};

// Fails as TrainDetector() does.
absl::StatusOr<Norms> LearnNorms(absl::Span<const Track> tracks, const TrainingOptions& options,
                                 const Progress& progress);

// The detector that uses `parts` of the norms, at the user's rate.
TrainedDetector Calibrate(const Norms& norms, double false_alerts_per_year, Parts parts);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_NORMS_H_

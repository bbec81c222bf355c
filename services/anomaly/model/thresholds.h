// Sets the thresholds so that held-out animals raise no more alerts than the user allows.

#ifndef MISA_SERVICES_ANOMALY_MODEL_THRESHOLDS_H_
#define MISA_SERVICES_ANOMALY_MODEL_THRESHOLDS_H_

#include <vector>

#include "absl/types/span.h"

#include "services/anomaly/model/model.h"
#include "services/anomaly/model/training.h"

namespace misa::anomaly {

// One animal's readings through time.
struct Trace {
  // Where the readings stay the same, only the first and the last fix are kept.
  struct Sample {
    absl::Time time;
    PerSignal<double> readings;
  };

  std::vector<Sample> samples;
  int day_count = 0;  // With a fix.
};

// If the model learned from `track`, the readings rest on the other animals alone.
Trace TraceOf(const Model& model, const Track& track);

// Which signals share the false alerts. The others are not used, except those about the tag.
enum class Parts { kRules, kAutoencoder, kBoth };

PerSignal<double> ChooseThresholds(const Model& model, absl::Span<const Trace> traces,
                                   double false_alerts_per_year, Parts parts);

// Sets all but the target and the note.
Calibration CountAlerts(absl::Span<const Trace> traces, const PerSignal<double>& thresholds);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_THRESHOLDS_H_

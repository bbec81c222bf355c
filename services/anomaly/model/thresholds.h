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
  // Whether its last fixes can tell a dead animal from one that lives in a small range.
  bool ends_precisely = false;
};

// If the model learned from `track`, the readings rest on the other animals alone.
Trace TraceOf(const Model& model, const Track& track);

// Which signals share the false alerts. The others are not used, except those about the tag.
enum class Parts { kRules, kAutoencoder, kBoth };

// Whether the traces are too short to justify a longer wait for stillness than the plain rules'.
// The margin for new animals would take most of their few alerts, and hide deaths.
bool KeepsPlainStillness(absl::Span<const Trace> traces, double false_alerts_per_year);

// If KeepsPlainStillness(), the thresholds may give more than the rate.
PerSignal<double> ChooseThresholds(const Model& model, absl::Span<const Trace> traces,
                                   double false_alerts_per_year, Parts parts);

// Sets all but the target and the note.
Calibration CountAlerts(absl::Span<const Trace> traces, const PerSignal<double>& thresholds);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_THRESHOLDS_H_

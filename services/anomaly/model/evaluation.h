// Measures training as a whole, on events planted in animals that it never saw.

#ifndef MISA_SERVICES_ANOMALY_MODEL_EVALUATION_H_
#define MISA_SERVICES_ANOMALY_MODEL_EVALUATION_H_

#include <array>
#include <string_view>
#include <vector>

#include "services/anomaly/model/training.h"

namespace misa::anomaly {

// The last three are each calibrated to the whole false-alert rate.
inline constexpr std::array<std::string_view, 4> kVariants = {"plain rules", "learned rules",
                                                              "autoencoder", "both"};

template <typename T>
using PerVariant = std::array<T, kVariants.size()>;

struct Evaluation {
  // An event is caught by an alert in the days allowed, of a kind that the untouched track does not
  // raise in those days.
  struct Row {
    std::string_view event;
    int allowed_days = 0;
    int planted_count = 0;
    PerVariant<int> caught_counts = {};
  };

  std::vector<Row> rows;
  // Alerts about the animal on the untouched tracks, though some of them are real.
  PerVariant<int> false_counts = {};
  PerVariant<int> tag_alert_counts = {};  // The other kinds, on the same.
  int animal_count = 0;
  double animal_years = 0;
};

// Splits the animals into `fold_count` groups (fewer if there are fewer animals), and judges each
// with detectors trained on the others. Fails as TrainDetector() does, and with TOO_LITTLE_DATA if
// there are not two animals and two folds.
absl::StatusOr<Evaluation> Evaluate(absl::Span<const Track> tracks, const TrainingOptions& options,
                                    int fold_count, const Progress& progress);

// How well a detector tells trouble from normal days: the share of planted events that it catches,
// less the chance of a false alert in as many days (Youden's J). It judges each animal without its
// own track, and by an autoencoder that never saw it, so any two detectors can be compared on any
// tracks. The events depend only on `tracks`, `site_km` and the seed. Fails with TOO_LITTLE_DATA if
// none can be planted.
absl::StatusOr<double> ScoreAsUnseen(const Detector& detector, absl::Span<const Track> tracks,
                                     double site_km, const TrainingOptions& options,
                                     const Progress& progress);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_EVALUATION_H_

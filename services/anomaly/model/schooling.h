// Trains a model's autoencoders together.

#ifndef MISA_SERVICES_ANOMALY_MODEL_SCHOOLING_H_
#define MISA_SERVICES_ANOMALY_MODEL_SCHOOLING_H_

#include <vector>

#include "absl/types/span.h"

#include "common/base/progress.h"
#include "common/base/status.h"
#include "common/torch/course.h"
#include "services/anomaly/model/autoencoder.h"
#include "services/anomaly/model/training.h"

namespace misa::anomaly {

// What one autoencoder learns from.
struct Syllabus {
  std::vector<Window> others;
  std::vector<Window> journeys;

  Autoencoder::Groups groups() const { return {others, journeys}; }
};

// For checks: every window of the tracks, with no regard to seasons.
Syllabus PlainSyllabus(absl::Span<const Track> tracks);

// Gives the weights of one autoencoder for each syllabus.
absl::StatusOr<std::vector<Learned>> LearnAutoencoders(absl::Span<const Syllabus> syllabuses,
                                                       const TrainingOptions& options,
                                                       const Progress& progress);

// The anomaly service's Teacher.
absl::StatusOr<Learned> TeachAutoencoder(const Course& course, int index, const Seat& seat);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_SCHOOLING_H_

// Decides whether a new model may replace the one that serves.

#ifndef MISA_COMMON_TRAINING_COMPARISON_H_
#define MISA_COMMON_TRAINING_COMPARISON_H_

#include <filesystem>
#include <functional>
#include <string>

#include "absl/types/span.h"

#include "common/base/progress.h"
#include "common/base/status.h"
#include "common/track/track.h"
#include "misa/v1/training.pb.h"

namespace misa::training {

inline constexpr int kMaxComparedAnimals = 60;

// All that the trials of a comparison may depend on, so that both models get the same ones.
struct Contest {
  absl::Span<const Track> tracks;
  const v1::Model& candidate;  // For its seed and settings.
  std::filesystem::path candidate_directory;
};

// How a service scores its models against each other.
struct Yardstick {
  // Scores the model in `directory`, judging each animal by a part of it that never learned from
  // that animal. FAILED_PRECONDITION means that this cannot be done, and says why.
  using Score = std::function<absl::StatusOr<double>(const std::filesystem::path& directory,
                                                     const Contest&, const Progress&)>;

  std::string measure;  // A few words for users.
  bool higher_is_better = false;
  Score score;
};

// Scores both models on the contest's animals, or on kMaxComparedAnimals of them that the
// candidate's seed picks. The candidate passes a tie, and fails if either has no score.
absl::StatusOr<v1::ModelComparison> Compare(const Yardstick& yardstick, Contest contest,
                                            const v1::Model& rival,
                                            const std::filesystem::path& rival_directory,
                                            const Progress& progress);

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_COMPARISON_H_

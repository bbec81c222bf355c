#include "common/training/comparison.h"

#include <algorithm>
#include <iterator>
#include <random>
#include <vector>

#include "common/base/workload.h"

namespace misa::training {

absl::StatusOr<v1::ModelComparison> Compare(const Yardstick& yardstick, Contest contest,
                                            const v1::Model& rival,
                                            const std::filesystem::path& rival_directory,
                                            const Progress& progress) {
  std::vector<Track> picked;
  if (contest.tracks.size() > kMaxComparedAnimals) {
    std::ranges::sample(contest.tracks, std::back_inserter(picked), kMaxComparedAnimals,
                        std::mt19937_64(contest.candidate.seed()));
    contest.tracks = picked;
  }
  v1::ModelComparison comparison;
  comparison.set_rival_version(rival.version());
  comparison.set_measure(yardstick.measure);
  comparison.set_higher_is_better(yardstick.higher_is_better);
  comparison.set_animal_count(static_cast<int>(contest.tracks.size()));

  const auto score_both = [&]() -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const double old_score,
                          yardstick.score(rival_directory, contest, PartOf(progress, 0, 0.5)));
    ABSL_ASSIGN_OR_RETURN(
        const double new_score,
        yardstick.score(contest.candidate_directory, contest, PartOf(progress, 0.5, 1)));
    comparison.set_rival_score(old_score);
    comparison.set_score(new_score);
    comparison.set_passed(yardstick.higher_is_better ? new_score >= old_score
                                                     : new_score <= old_score);
    return absl::OkStatus();
  };
  absl::Status scored = score_both();
  if (!scored.ok() && !absl::IsFailedPrecondition(scored)) return scored;
  comparison.set_obstacle(scored.message());
  return comparison;
}

}  // namespace misa::training

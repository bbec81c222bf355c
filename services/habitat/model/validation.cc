#include "services/habitat/model/validation.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

#include "common/base/workload.h"
#include "services/habitat/learner/logistic.h"
#include "services/habitat/learner/metrics.h"
#include "services/habitat/model/conditions.h"
#include "services/habitat/model/folds.h"
#include "services/habitat/model/model.h"

namespace misa::habitat {
namespace {

using Score = v1::HabitatSkill::Score;

struct Rival {
  std::string_view method;
  const Examples* examples;
  std::vector<Forest>* fitted = nullptr;  // If set, it gets the forest of each split.
};

struct Split {
  std::vector<size_t> training;
  std::vector<size_t> held_out;
};

// Leaves out a fold that has no available place, or that has them all.
std::vector<Split> ToSplits(const Folds& folds, const std::vector<bool>& used) {
  std::vector<Split> splits(folds.count);
  for (size_t row = 0; row < folds.of_place.size(); ++row) {
    for (int fold = 0; fold < folds.count; ++fold) {
      (folds.of_place[row] == fold ? splits[fold].held_out : splits[fold].training).push_back(row);
    }
  }
  const auto is_used = [&](size_t row) { return used[row]; };
  std::erase_if(splits, [&](const Split& split) {
    return std::ranges::all_of(split.training, is_used) ||
           std::ranges::all_of(split.held_out, is_used);
  });
  return splits;
}

absl::StatusOr<std::vector<float>> FitAndScore(const Rival& rival, const Examples& training,
                                               const Conditions& held_out,
                                               const FitOptions& options,
                                               const Progress& progress) {
  if (rival.method == kLogistic) {
    ABSL_ASSIGN_OR_RETURN(const Logistic logistic, Logistic::Fit(training));
    return logistic.Score(held_out);
  }
  ABSL_ASSIGN_OR_RETURN(const Forest forest,
                        Forest::Fit(training, options.seed, options.resources, progress));
  if (rival.fitted != nullptr) rival.fitted->push_back(forest);
  return forest.Score(held_out);
}

// The Boyce index needs more places than a fold has, so it is taken over all of them.
absl::StatusOr<Score> Measure(const Rival& rival, absl::Span<const Split> splits,
                              const FitOptions& options, const Progress& progress) {
  Score score;
  score.set_method(rival.method);
  std::vector<float> suitabilities;
  std::vector<bool> used;
  std::vector<float> weights;
  for (const Split& split : splits) {
    const double done = score.fold_aucs_size();
    const Examples held_out = SelectRows(*rival.examples, split.held_out);
    ABSL_ASSIGN_OR_RETURN(
        const std::vector<float> scores,
        FitAndScore(rival, SelectRows(*rival.examples, split.training), held_out.conditions,
                    options, PartOf(progress, done / splits.size(), (done + 1) / splits.size())));
    score.add_fold_aucs(Auc(scores, held_out.used, held_out.weights).value_or(0.5));
    std::ranges::transform(scores, std::back_inserter(suitabilities), ToSuitability);
    used.insert(used.end(), held_out.used.begin(), held_out.used.end());
    weights.insert(weights.end(), held_out.weights.begin(), held_out.weights.end());
  }
  score.set_auc(std::reduce(score.fold_aucs().begin(), score.fold_aucs().end()) / splits.size());
  score.set_boyce(BoyceIndex(suitabilities, used, weights).value_or(0));
  return score;
}

absl::Status Compare(absl::Span<const Rival> rivals, absl::Span<const Split> splits,
                     std::string_view held_out, const FitOptions& options, const Progress& progress,
                     v1::HabitatSkill& skill) {
  if (splits.size() < 2) return absl::OkStatus();
  const std::string stage = absl::StrCat("validating on held-out ", held_out);
  for (size_t i = 0; i < rivals.size(); ++i) {
    const Progress part = [&](double fraction, std::string_view) {
      return progress((i + fraction) / rivals.size(), stage);
    };
    ABSL_ASSIGN_OR_RETURN(Score score, Measure(rivals[i], splits, options, part));
    score.set_held_out(held_out);
    *skill.add_scores() = std::move(score);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<HeldOutForest>> CrossValidate(const Sample& sample,
                                                         const Examples& examples,
                                                         const FitOptions& options,
                                                         const Progress& progress,
                                                         v1::HabitatSkill& skill) {
  const Examples places{PlaceAndMonth(sample.places), examples.used, examples.weights};
  const auto rivals = [&](std::vector<Forest>* fitted) {
    return std::to_array<Rival>(
        {{kTrees, &examples, fitted}, {kLogistic, &examples}, {kPlaceAndMonth, &places}});
  };
  const std::vector<Split> animals =
      ToSplits(SplitByAnimal(sample, options.fold_count, options.seed), sample.used);
  std::vector<Forest> fitted;
  ABSL_RETURN_IF_ERROR(
      Compare(rivals(&fitted), animals, kAnimals, options, PartOf(progress, 0, 0.5), skill));
  const Folds blocks = SplitByBlock(sample, options.fold_count, options.seed);
  skill.set_block_km(blocks.block_km);
  ABSL_RETURN_IF_ERROR(Compare(rivals(nullptr), ToSplits(blocks, sample.used), kBlocks, options,
                               PartOf(progress, 0.5, 1), skill));

  std::vector<HeldOutForest> held_out;
  for (size_t i = 0; i < fitted.size(); ++i) {
    std::set<std::string> names;
    for (const size_t row : animals[i].held_out)
      names.insert(sample.animal_names[sample.animals[row]]);
    held_out.push_back({std::move(fitted[i]), {names.begin(), names.end()}});
  }
  return held_out;
}

}  // namespace misa::habitat

#include "services/habitat/model/findings.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "absl/strings/str_format.h"

#include "services/habitat/model/validation.h"

namespace misa::habitat {
namespace {

using Score = v1::HabitatSkill::Score;

constexpr double kGuessingAuc = 0.5;
constexpr double kLeastAucLead = 0.01;
constexpr double kLeastCellsPerRadius = 10;
constexpr double kNotableMissingShare = 0.1;
constexpr int kFewAnimals = 5;

const Score* FindScore(const v1::HabitatSkill& skill, std::string_view method,
                       std::string_view held_out) {
  const auto found = std::ranges::find_if(skill.scores(), [&](const Score& score) {
    return score.method() == method && score.held_out() == held_out;
  });
  return found == skill.scores().end() ? nullptr : &*found;
}

// Whether `trees` lead by more than the standard error of the folds' differences. A null `rival`
// stands for guessing.
bool Leads(const Score& trees, const Score* rival) {
  const double lead = trees.auc() - (rival != nullptr ? rival->auc() : kGuessingAuc);
  const int count = trees.fold_aucs_size();
  double squares = 0;
  for (int fold = 0; fold < count; ++fold) {
    const double rivals = rival != nullptr ? rival->fold_aucs(fold) : kGuessingAuc;
    squares += std::pow(trees.fold_aucs(fold) - rivals - lead, 2);
  }
  return count > 1 && lead > std::max(kLeastAucLead, std::sqrt(squares / (count - 1) / count));
}

bool HabitatTells(const v1::HabitatSkill& skill, std::string_view held_out) {
  const Score* trees = FindScore(skill, kTrees, held_out);
  return trees != nullptr && Leads(*trees, nullptr) &&
         Leads(*trees, FindScore(skill, kPlaceAndMonth, held_out));
}

void JudgeScores(v1::HabitatSkill& skill) {
  if (skill.scores().empty()) {
    skill.add_findings("The fixes are of one animal in one spot, so nothing could be held out.");
    return;
  }
  const Score* on_animals = FindScore(skill, kTrees, kAnimals);
  const Score* on_blocks = FindScore(skill, kTrees, kBlocks);
  skill.set_adds_nothing(!HabitatTells(skill, kAnimals) && !HabitatTells(skill, kBlocks));
  if (skill.adds_nothing()) {
    skill.add_findings(
        "Habitat adds nothing here: the layers predict no better than place and month alone, or "
        "than guessing. The maps may show only where these animals were. Try finer layers, or "
        "ones that matter more to the species.");
  } else if (on_animals != nullptr && on_blocks != nullptr && HasMostlyLearnedPlaces(skill)) {
    skill.add_findings(absl::StrFormat(
        "The AUC falls from %.2f on new animals to %.2f in new regions, so the model has mostly "
        "learned places. Trust neither its map far from the tracks, nor its scenarios.",
        on_animals->auc(), on_blocks->auc()));
  }
  if (on_animals != nullptr && !Leads(*on_animals, FindScore(skill, kLogistic, kAnimals))) {
    skill.add_findings("On held-out animals the trees do not clearly beat a logistic regression.");
  }
}

void JudgeInputs(v1::HabitatSkill& skill) {
  const v1::HabitatSkill::Input& finest =
      *std::ranges::min_element(skill.inputs(), {}, &v1::HabitatSkill::Input::cell_km);
  const double wanted_km = skill.availability_km() / kLeastCellsPerRadius;
  skill.set_too_coarse(finest.cell_km() > wanted_km);
  if (skill.too_coarse()) {
    skill.add_findings(absl::StrFormat(
        "The layers are too coarse for this study. The finest, \"%s\", has cells of %.3g km, and "
        "the animals choose within %g km. Add layers with cells of %.3g km or less.",
        finest.layer(), finest.cell_km(), skill.availability_km(), wanted_km));
  }
  for (const v1::HabitatSkill::Input& input : skill.inputs()) {
    if (input.missing_share() < kNotableMissingShare) continue;
    skill.add_findings(absl::StrFormat("\"%s\" has no value at %.0f%% of the used places.",
                                       input.layer(), 100 * input.missing_share()));
  }
}

}  // namespace

bool HasMostlyLearnedPlaces(const v1::HabitatSkill& skill) {
  const Score* on_animals = FindScore(skill, kTrees, kAnimals);
  const Score* on_blocks = FindScore(skill, kTrees, kBlocks);
  return on_animals != nullptr && on_blocks != nullptr &&
         on_blocks->auc() - kGuessingAuc < (on_animals->auc() - kGuessingAuc) / 2;
}

void AddFindings(v1::HabitatSkill& skill) {
  JudgeScores(skill);
  JudgeInputs(skill);
  if (skill.animal_count() < kFewAnimals) {
    skill.add_findings(absl::StrFormat(
        "With fewer than %d animals, the model may show their habits and not the population's.",
        kFewAnimals));
  }
}

}  // namespace misa::habitat

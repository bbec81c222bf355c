#include "services/habitat/model/training.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "common/base/workload.h"
#include "services/habitat/model/conditions.h"
#include "services/habitat/model/findings.h"

namespace misa::habitat {
namespace {

constexpr double kMostMissingShare = 0.5;
constexpr double kTellingGapShare = 0.1;
constexpr size_t kTypicalRowCount = 400;

absl::StatusOr<double> MissingShare(const LayerHandle& layer, absl::Span<const Fix> places) {
  ABSL_ASSIGN_OR_RETURN(const Conditions conditions, ReadConditions({layer}, places));
  const double missing_count =
      std::ranges::count_if(conditions.values, [](float value) { return std::isnan(value); });
  return missing_count / places.size();
}

// Keeps the layers that cover the used places, and adds them to the skill's inputs.
absl::StatusOr<std::vector<LayerHandle>> ChooseLayers(absl::Span<const LayerHandle> layers,
                                                      bool were_named, const Sample& sample,
                                                      v1::HabitatSkill& skill) {
  std::vector<Fix> used;
  for (size_t i = 0; i < sample.places.size(); ++i) {
    if (sample.used[i]) used.push_back(sample.places[i]);
  }
  std::vector<LayerHandle> chosen;
  for (const LayerHandle& layer : layers) {
    ABSL_ASSIGN_OR_RETURN(const double missing_share, MissingShare(layer, used));
    if (missing_share == 1 || (!were_named && missing_share > kMostMissingShare)) {
      skill.add_findings(
          absl::StrFormat("\"%s\" was left out: it has no value at %.0f%% of the used places.",
                          layer->info().name, 100 * missing_share));
      continue;
    }
    chosen.push_back(layer);
    v1::HabitatSkill::Input& input = *skill.add_inputs();
    input.set_layer(layer->info().name);
    input.set_missing_share(missing_share);
    input.set_cell_km(layer->info().cell_km);
  }
  if (chosen.empty()) {
    return FailedPrecondition("NO_LAYERS",
                              "No layer covers the study's fixes. `misa layers list --study NAME` "
                              "shows how much each misses, and `misa layers add` adds one.");
  }
  if (chosen.size() > kMostInputs) {
    return InvalidArgument(
        "TOO_MANY_LAYERS",
        absl::StrCat(chosen.size(), " layers cover the study, but a model takes ", kMostInputs,
                     ". Choose among them with --layers."));
  }
  return chosen;
}

void DescribeSample(const Sample& sample, v1::HabitatSkill& skill) {
  skill.set_animal_count(sample.animal_count);
  skill.set_used_count(std::ranges::count(sample.used, true));
  skill.set_available_count(sample.used.size() - skill.used_count());
  skill.set_availability_km(sample.availability_km);
  skill.set_surface(sample.surface);
  if (sample.off_surface_count == 0) return;
  skill.add_findings(absl::StrCat(
      "Animal-days ", sample.surface == v1::HabitatSettings::SURFACE_SEA ? "on land" : "at sea",
      " were left out: ", sample.off_surface_count, "."));
}

Input DescribeInput(const LayerInfo& layer, const Conditions& conditions, size_t column) {
  Input input{.layer = layer.name, .layer_id = layer.id, .categorical = layer.categorical};
  std::vector<float> values(conditions.row_count());
  for (size_t row = 0; row < values.size(); ++row) values[row] = conditions.row(row)[column];
  input.ever_missing = std::erase_if(values, [](float value) { return std::isnan(value); }) > 0;
  std::ranges::sort(values);
  input.least = values.front();
  input.greatest = values.back();
  if (layer.categorical) input.classes.assign(values.begin(), std::ranges::unique(values).begin());
  return input;
}

// Notes what makes a layer's part in the model less than it seems.
void NoteDoubts(const LayerInfo& layer, const Examples& examples, size_t column,
                v1::HabitatSkill& skill) {
  if (layer.simulated) skill.add_findings(absl::StrCat("\"", layer.name, "\" is simulated."));
  double missing_count = 0;
  for (size_t row = 0; row < examples.used.size(); ++row) {
    if (!examples.used[row] && std::isnan(examples.conditions.row(row)[column])) ++missing_count;
  }
  const double share = missing_count / skill.available_count();
  if (std::abs(share - skill.inputs(column).missing_share()) < kTellingGapShare) return;
  skill.add_findings(absl::StrFormat(
      "\"%s\" has no value at %.0f%% of the available places and %.0f%% of the used ones, so the "
      "model learns from where or when it has data.",
      layer.name, 100 * share, 100 * skill.inputs(column).missing_share()));
}

// Drawn by weight, so about half are used and every animal counts alike.
Conditions DrawTypical(const Examples& examples, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::discrete_distribution<size_t> by_weight(examples.weights.begin(), examples.weights.end());
  std::vector<size_t> rows(kTypicalRowCount);
  std::ranges::generate(rows, [&] { return by_weight(random); });
  return SelectRows(examples.conditions, rows);
}

absl::Status RankInputs(const Forest& forest, const Conditions& typical, v1::HabitatSkill& skill) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<float> contributions, forest.Explain(typical));
  std::vector<double> sizes(typical.column_count() + 1);
  for (size_t i = 0; i < contributions.size(); ++i) {
    sizes[i % sizes.size()] += std::abs(contributions[i]);
  }
  sizes.pop_back();  // The baseline's.
  const double total = std::reduce(sizes.begin(), sizes.end());
  for (size_t column = 0; total > 0 && column < sizes.size(); ++column) {
    skill.mutable_inputs(column)->set_importance(sizes[column] / total);
  }
  std::ranges::stable_sort(*skill.mutable_inputs(), std::greater(),
                           &v1::HabitatSkill::Input::importance);
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSettings(const v1::HabitatSettings& settings) {
  const double km = settings.availability_km();
  const bool km_in_range = km >= 0.1 && km <= 20'000;
  if (km != 0 && !km_in_range) {
    return InvalidArgument("INVALID_AVAILABILITY", "availability_km must be from 0.1 to 20,000.");
  }
  if (!v1::HabitatSettings::Surface_IsValid(settings.surface())) {
    return InvalidArgument("INVALID_SURFACE", "surface must be land, sea or any.");
  }
  if (settings.layers_size() > kMostInputs) {
    return InvalidArgument("TOO_MANY_LAYERS",
                           absl::StrCat("A model takes at most ", kMostInputs, " layers."));
  }
  std::set<std::string_view> names;
  for (const std::string& name : settings.layers()) {
    if (!names.insert(name).second) {
      return InvalidArgument("LAYER_REPEATED", absl::StrCat("layers has \"", name, "\" twice."));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<TrainedModel> TrainModel(absl::Span<const Track> tracks,
                                        absl::Span<const LayerHandle> layers,
                                        const v1::HabitatSettings& settings,
                                        const FitOptions& options, const Progress& progress) {
  ABSL_RETURN_IF_ERROR(progress(0, "reading layers"));
  ABSL_ASSIGN_OR_RETURN(const Sample sample, DrawSample(tracks, settings, options.seed));
  v1::HabitatSkill skill;
  DescribeSample(sample, skill);
  ABSL_ASSIGN_OR_RETURN(const std::vector<LayerHandle> chosen,
                        ChooseLayers(layers, !settings.layers().empty(), sample, skill));
  Examples examples{.used = sample.used, .weights = sample.weights};
  ABSL_ASSIGN_OR_RETURN(examples.conditions, ReadConditions(chosen, sample.places));

  ABSL_ASSIGN_OR_RETURN(
      std::vector<HeldOutForest> held_out,
      CrossValidate(sample, examples, options, PartOf(progress, 0.05, 0.9), skill));
  ABSL_ASSIGN_OR_RETURN(Forest forest, Forest::Fit(examples, options.seed, options.resources,
                                                   PartOf(progress, 0.9, 0.95)));
  const Conditions typical = DrawTypical(examples, options.seed);
  std::vector<Input> inputs;
  for (size_t column = 0; column < chosen.size(); ++column) {
    ABSL_RETURN_IF_ERROR(progress(0.95, "tracing response curves"));
    NoteDoubts(chosen[column]->info(), examples, column, skill);
    Input& input =
        inputs.emplace_back(DescribeInput(chosen[column]->info(), examples.conditions, column));
    ABSL_ASSIGN_OR_RETURN(input.curve, TraceResponse(forest, examples, typical, column));
  }
  ABSL_RETURN_IF_ERROR(RankInputs(forest, typical, skill));
  AddFindings(skill);
  return TrainedModel{
      {std::move(forest), std::move(inputs), sample.surface, BoundsOf(sample.places)},
      std::move(skill),
      std::move(held_out)};
}

}  // namespace misa::habitat

#include "services/habitat/model/scorer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "services/habitat/model/conditions.h"

namespace misa::habitat {
namespace {

class AdjustedLayer final : public Layer {
 public:
  AdjustedLayer(LayerHandle source, double scale, double shift)
      : source_(std::move(source)), scale_(scale), shift_(shift) {}

  const LayerInfo& info() const override { return source_->info(); }

  absl::StatusOr<std::vector<float>> Sample(absl::Span<const Fix> fixes,
                                            Interpolation interpolation) const override {
    constexpr double kLargest = std::numeric_limits<float>::max();
    ABSL_ASSIGN_OR_RETURN(std::vector<float> values, source_->Sample(fixes, interpolation));
    for (float& value : values) value = std::clamp(value * scale_ + shift_, -kLargest, kLargest);
    return values;
  }

 private:
  const LayerHandle source_;
  const double scale_;
  const double shift_;
};

std::string_view KindOf(bool categorical) { return categorical ? "categorical" : "continuous"; }

absl::Status InvalidScenario(const auto&... parts) {
  return InvalidArgument("INVALID_SCENARIO", absl::StrCat(parts...));
}

absl::StatusOr<LayerHandle> Apply(const LayerChange& change, LayerHandle layer) {
  const bool categorical = layer->info().categorical;
  if (change.replacement != nullptr) {
    layer = change.replacement;
    if (layer->info().categorical != categorical) {
      return InvalidScenario("\"", change.layer, "\" is ", KindOf(categorical), ", so \"",
                             layer->info().name, "\" cannot replace it.");
    }
  }
  if (!std::isfinite(change.scale) || !std::isfinite(change.shift)) {
    return InvalidScenario("The scale and the shift of \"", change.layer, "\" must be finite.");
  }
  if (change.scale == 1 && change.shift == 0) return layer;
  if (categorical) {
    return InvalidScenario("\"", change.layer,
                           "\" holds classes, which can be replaced but not shifted or scaled.");
  }
  return std::make_shared<AdjustedLayer>(std::move(layer), change.scale, change.shift);
}

}  // namespace

Scorer::Scorer(std::shared_ptr<const HabitatModel> model, std::vector<LayerHandle> layers)
    : model_(std::move(model)), layers_(std::move(layers)) {}

absl::StatusOr<Scorer> Scorer::Create(std::shared_ptr<const HabitatModel> model,
                                      std::vector<LayerHandle> layers) {
  for (size_t i = 0; i < layers.size(); ++i) {
    const Input& input = model->inputs[i];
    if (layers[i]->info().categorical == input.categorical) continue;
    return FailedPrecondition(
        "LAYER_CHANGED", absl::StrCat("The model learned from a ", KindOf(input.categorical),
                                      " layer \"", input.layer, "\", which now is ",
                                      KindOf(!input.categorical), ". Run `misa train habitat`."));
  }
  return Scorer(std::move(model), std::move(layers));
}

absl::StatusOr<Scorer> Scorer::Under(absl::Span<const LayerChange> scenario) const {
  const std::vector<Input>& inputs = model_->inputs;
  Scorer changed = *this;
  for (const LayerChange& change : scenario) {
    const auto input = std::ranges::find(inputs, change.layer, &Input::layer);
    if (input == inputs.end()) {
      const auto quote = [](std::string* out, const Input& one) {
        absl::StrAppend(out, "\"", one.layer, "\"");
      };
      return InvalidScenario("The model has no layer \"", change.layer, "\". It has ",
                             absl::StrJoin(inputs, ", ", quote), ".");
    }
    LayerHandle& layer = changed.layers_[input - inputs.begin()];
    ABSL_ASSIGN_OR_RETURN(layer, Apply(change, layer));
  }
  return changed;
}

bool Scorer::Knows(size_t input, float value, absl::Time time) const {
  return model_->inputs[input].Covers(value) && layers_[input]->info().Spans(time);
}

absl::StatusOr<Scores> Scorer::Score(absl::Span<const Fix> places, Detail detail) const {
  Scores scores;
  ABSL_ASSIGN_OR_RETURN(scores.conditions, ReadConditions(layers_, places));
  if (places.empty()) return scores;
  ABSL_ASSIGN_OR_RETURN(const std::vector<float> log_odds, model_->forest.Score(scores.conditions));
  for (size_t i = 0; i < places.size(); ++i) {
    const absl::Span<const float> values = scores.conditions.row(i);
    const bool unknown = std::ranges::all_of(values, [](float value) { return std::isnan(value); });
    scores.suitabilities.push_back(unknown ? NAN : ToSuitability(log_odds[i]));
    bool outside = unknown || !IsOn(model_->surface, places[i].place);
    for (size_t input = 0; input < values.size(); ++input) {
      outside = outside || !Knows(input, values[input], places[i].time);
    }
    scores.outside.push_back(outside);
  }
  if (detail == Detail::kContributions) {
    ABSL_ASSIGN_OR_RETURN(scores.contributions, model_->forest.Explain(scores.conditions));
  }
  return scores;
}

}  // namespace misa::habitat

#include "services/habitat/model/response_curves.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "services/habitat/model/model.h"

namespace misa::habitat {
namespace {

constexpr int kStepCount = 21;
constexpr size_t kMostClassSteps = 50;

std::vector<float> CommonestClasses(absl::Span<const float> values) {
  std::map<float, int> counts;
  for (const float value : values) ++counts[value];
  std::vector<float> classes;
  classes.reserve(counts.size());
  for (const auto& [value, count] : counts) classes.push_back(value);
  std::ranges::stable_sort(classes, std::greater(), [&](float value) { return counts[value]; });
  classes.resize(std::min(classes.size(), kMostClassSteps));
  std::ranges::sort(classes);
  return classes;
}

// From the first percentile to the last.
std::vector<float> EvenSteps(std::vector<float> values) {
  std::ranges::sort(values);
  const float first = values[values.size() / 100];
  const float last = values[values.size() - 1 - values.size() / 100];
  std::vector<float> steps(kStepCount);
  for (int step = 0; step < kStepCount; ++step) {
    steps[step] = std::lerp(first, last, step / (kStepCount - 1.0F));
  }
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  return steps;
}

std::vector<float> ChooseSteps(const Conditions& conditions, size_t column) {
  std::vector<float> values;
  for (size_t row = 0; row < conditions.row_count(); ++row) {
    const float value = conditions.row(row)[column];
    if (!std::isnan(value)) values.push_back(value);
  }
  return conditions.categorical[column] ? CommonestClasses(values) : EvenSteps(std::move(values));
}

void AddShares(const Examples& examples, size_t column, ResponseCurve& curve) {
  double used_total = 0;
  double available_total = 0;
  for (size_t row = 0; row < examples.used.size(); ++row) {
    const float value = examples.conditions.row(row)[column];
    if (std::isnan(value)) continue;
    const bool used = examples.used[row];
    (used ? used_total : available_total) += examples.weights[row];
    ResponseStep& nearest = *std::ranges::min_element(
        curve, {}, [&](const ResponseStep& step) { return std::abs(step.value - value); });
    if (examples.conditions.categorical[column] && nearest.value != value) continue;
    (used ? nearest.used_share : nearest.available_share) += examples.weights[row];
  }
  for (ResponseStep& step : curve) {
    if (used_total > 0) step.used_share /= used_total;
    if (available_total > 0) step.available_share /= available_total;
  }
}

}  // namespace

absl::StatusOr<ResponseCurve> TraceResponse(const Forest& forest, const Examples& examples,
                                            const Conditions& typical, size_t column) {
  ResponseCurve curve;
  Conditions changed = typical;
  for (const float value : ChooseSteps(examples.conditions, column)) {
    for (size_t i = column; i < changed.values.size(); i += changed.column_count()) {
      changed.values[i] = value;
    }
    ABSL_ASSIGN_OR_RETURN(std::vector<float> scores, forest.Score(changed));
    std::ranges::transform(scores, scores.begin(), ToSuitability);
    std::ranges::sort(scores);
    const size_t tenth = scores.size() / 10;
    curve.push_back({.value = value,
                     .suitability = std::reduce(scores.begin(), scores.end()) / scores.size(),
                     .low = scores[tenth],
                     .high = scores[scores.size() - 1 - tenth]});
  }
  AddShares(examples, column, curve);
  return curve;
}

}  // namespace misa::habitat

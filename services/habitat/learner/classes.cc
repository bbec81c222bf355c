#include "services/habitat/learner/classes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace misa::habitat {
namespace {

std::vector<float> CommonestClasses(const Conditions& conditions, size_t column,
                                    absl::Span<const double> shares) {
  std::map<float, double> totals;
  for (size_t row = 0; row < shares.size(); ++row) {
    const float value = conditions.row(row)[column];
    if (std::isfinite(value)) totals[value] += shares[row];
  }
  std::vector<float> classes;
  classes.reserve(totals.size());
  for (const auto& [value, total] : totals) classes.push_back(value);
  std::ranges::stable_sort(classes, std::greater(), [&](float value) { return totals[value]; });
  classes.resize(std::min(classes.size(), kMaxClassCount));
  std::ranges::sort(classes);
  return classes;
}

float NumberOf(float value, const std::vector<float>& classes) {
  const auto found = std::ranges::lower_bound(classes, value);
  return found != classes.end() && *found == value ? found - classes.begin() : NAN;
}

}  // namespace

Classes::Classes(const Conditions& conditions, absl::Span<const double> shares)
    : columns_(conditions.column_count()) {
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (conditions.categorical[column])
      columns_[column] = {true, CommonestClasses(conditions, column, shares)};
  }
}

absl::StatusOr<Conditions> Classes::Encode(Conditions conditions) const {
  std::vector<bool> categorical;
  categorical.reserve(columns_.size());
  for (const Column& column : columns_) categorical.push_back(column.categorical);
  ABSL_RETURN_IF_ERROR(CheckColumns(conditions, categorical));

  for (auto value = conditions.values.begin(); value != conditions.values.end();) {
    for (const Column& column : columns_) {
      if (column.categorical) *value = NumberOf(*value, column.classes);
      if (std::isinf(*value)) *value = NAN;
      ++value;
    }
  }
  return conditions;
}

}  // namespace misa::habitat

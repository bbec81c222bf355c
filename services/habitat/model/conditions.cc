#include "services/habitat/model/conditions.h"

#include <cmath>
#include <numbers>
#include <vector>

namespace misa::habitat {

absl::StatusOr<Conditions> ReadConditions(absl::Span<const LayerHandle> layers,
                                          absl::Span<const Fix> places) {
  Conditions conditions{.values = std::vector<float>(places.size() * layers.size())};
  for (size_t column = 0; column < layers.size(); ++column) {
    conditions.categorical.push_back(layers[column]->info().categorical);
    ABSL_ASSIGN_OR_RETURN(const std::vector<float> values,
                          layers[column]->Sample(places, Interpolation::kBilinear));
    for (size_t row = 0; row < places.size(); ++row) {
      conditions.values[row * layers.size() + column] = values[row];
    }
  }
  return conditions;
}

Conditions PlaceAndMonth(absl::Span<const Fix> places) {
  Conditions conditions{.categorical = std::vector<bool>(5, false)};
  for (const Fix& fix : places) {
    const geo::Vector place = geo::ToVector(fix.place);
    const double angle =
        absl::ToCivilMonth(fix.time, absl::UTCTimeZone()).month() * std::numbers::pi / 6;
    for (const double value : {place.x, place.y, place.z, std::cos(angle), std::sin(angle)}) {
      conditions.values.push_back(value);
    }
  }
  return conditions;
}

Conditions SelectRows(const Conditions& conditions, absl::Span<const size_t> rows) {
  Conditions selected{.categorical = conditions.categorical};
  selected.values.reserve(rows.size() * conditions.column_count());
  for (const size_t index : rows) {
    const absl::Span<const float> row = conditions.row(index);
    selected.values.insert(selected.values.end(), row.begin(), row.end());
  }
  return selected;
}

Examples SelectRows(const Examples& examples, absl::Span<const size_t> rows) {
  Examples selected{.conditions = SelectRows(examples.conditions, rows)};
  for (const size_t index : rows) {
    selected.used.push_back(examples.used[index]);
    selected.weights.push_back(examples.weights[index]);
  }
  return selected;
}

}  // namespace misa::habitat

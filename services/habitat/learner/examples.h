// What the learners learn from.

#ifndef MISA_SERVICES_HABITAT_LEARNER_EXAMPLES_H_
#define MISA_SERVICES_HABITAT_LEARNER_EXAMPLES_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"

namespace misa::habitat {

// The conditions at some places: a row for each place, and a column for each variable.
struct Conditions {
  size_t column_count() const { return categorical.size(); }
  size_t row_count() const { return values.size() / column_count(); }
  absl::Span<const float> row(size_t index) const {
    return absl::MakeConstSpan(values).subspan(index * column_count(), column_count());
  }

  std::vector<bool> categorical;  // For each column; there is at least one.
  std::vector<float> values;      // Row by row. NaN is missing, and a class is any whole number.
};

// Places that were used, and places that were available.
struct Examples {
  Conditions conditions;
  std::vector<bool> used;      // For each row.
  std::vector<float> weights;  // For each row, above 0. Only ratios within a side matter.
};

// Fails unless the values fill whole rows of these columns.
absl::Status CheckColumns(const Conditions& conditions, const std::vector<bool>& categorical);

// The weights, scaled so that those of each side sum to 1. Fails unless the examples are as
// described above, with a used and an available row.
absl::StatusOr<std::vector<double>> SharesOfSides(const Examples& examples);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_EXAMPLES_H_

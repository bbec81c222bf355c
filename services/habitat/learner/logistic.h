// The baseline: a ridge logistic regression on standardised values and their squares, with a term
// for each class and for each column's being missing. Used and available places weigh the same.

#ifndef MISA_SERVICES_HABITAT_LEARNER_LOGISTIC_H_
#define MISA_SERVICES_HABITAT_LEARNER_LOGISTIC_H_

#include <cstddef>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/habitat/learner/classes.h"
#include "services/habitat/learner/examples.h"

namespace misa::habitat {

// Immutable and thread-safe.
class Logistic {
 public:
  // Needs a used and an available row.
  static absl::StatusOr<Logistic> Fit(const Examples& examples);

  // As Forest::Score(). A value beyond the range of training counts as that range's end.
  absl::StatusOr<std::vector<float>> Score(const Conditions& conditions) const;

 private:
  struct Column {
    bool categorical = false;
    size_t first_term = 0;  // For a missing value. Then the value and its square, or the classes.
    double mean = 0;
    double deviation = 1;
    double lowest = 0;
    double highest = 0;
  };
  struct Term {
    size_t index = 0;
    double value = 0;
  };

  Logistic() = default;

  static Column Describe(const Conditions& encoded, size_t column, absl::Span<const double> shares);

  // Replaces `terms` by the row's that are not zero, in ascending order, and returns its score.
  double Expand(absl::Span<const float> row, std::vector<Term>& terms) const;

  // Takes a step of Newton's method, and returns the largest change of a coefficient.
  double Improve(const Conditions& encoded, const std::vector<bool>& used,
                 absl::Span<const double> weights);

  Classes classes_;
  std::vector<Column> columns_;
  std::vector<double> coefficients_;  // The intercept comes first.
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_LOGISTIC_H_

// The baseline, and the forest's smooth start: a ridge logistic regression on standardised values
// and their squares, with a term for each class and for each column's being missing. Used and
// available places weigh the same.

#ifndef MISA_SERVICES_HABITAT_LEARNER_LOGISTIC_H_
#define MISA_SERVICES_HABITAT_LEARNER_LOGISTIC_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/habitat/learner/classes.h"
#include "services/habitat/learner/examples.h"

namespace misa::habitat {

// Immutable and thread-safe.
class Logistic {
 public:
  // Needs a used and an available row. `ridge` is the precision of a normal prior on each
  // coefficient, set against as many rows on each side as were used.
  static absl::StatusOr<Logistic> Fit(const Examples& examples, double ridge = 1);

  // Has no columns, until an archive fills it.
  Logistic() = default;

  // As Forest::Score(). A value beyond the range of training counts as that range's end.
  absl::StatusOr<std::vector<float>> Score(const Conditions& conditions) const;

  // As Forest::Explain(). The model is additive, so a column's SHAP contribution is its effect less
  // its mean effect in training.
  absl::StatusOr<std::vector<float>> Explain(const Conditions& conditions) const;

  // Whether what an archive gave is safe to use.
  bool IsSound() const;

  friend void Transfer(auto& archive, Logistic& model) {
    archive(model.classes_, model.columns_, model.coefficients_);
  }

 private:
  struct Column {
    friend void Transfer(auto& archive, Column& column) {
      archive(column.first_term, column.mean, column.deviation, column.lowest, column.highest,
              column.mean_effect);
    }

    uint64_t first_term = 0;  // For a missing value. Then the value and its square, or the classes.
    double mean = 0;
    double deviation = 1;
    double lowest = 0;
    double highest = 0;
    double mean_effect = 0;
  };
  struct Term {
    size_t column = 0;
    size_t index = 0;
    double value = 0;
  };

  static Column Describe(const Conditions& encoded, size_t column, absl::Span<const double> shares);
  size_t TermCount(size_t column) const;

  // Replaces `terms` by the intercept and the row's others that are not zero, in ascending order.
  // Returns its score.
  double Expand(absl::Span<const float> row, std::vector<Term>& terms) const;

  // Takes a step of Newton's method, and returns the largest change of a coefficient.
  double Improve(const Conditions& encoded, const std::vector<bool>& used,
                 absl::Span<const double> shares, double ridge);

  void MeasureMeanEffects(const Conditions& encoded, absl::Span<const double> shares);

  Classes classes_;
  std::vector<Column> columns_;
  std::vector<double> coefficients_;  // The intercept comes first.
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_LOGISTIC_H_

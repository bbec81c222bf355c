#include "services/habitat/learner/logistic.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace misa::habitat {
namespace {

constexpr int kMaxNewtonStepCount = 50;
constexpr double kSettledChange = 1e-3;
// Newton's method can overshoot where the sides are nearly separable.
constexpr double kLargestChange = 2;

// Solves `matrix` x = `right` by Cholesky's method. The matrix is positive definite, and only its
// lower triangle is read.
std::vector<double> SolveSymmetric(std::vector<double> matrix, std::vector<double> right) {
  const size_t size = right.size();
  const auto at = [&](size_t row, size_t column) -> double& { return matrix[row * size + column]; };
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      double rest = at(i, j);
      for (size_t k = 0; k < j; ++k) rest -= at(i, k) * at(j, k);
      at(i, j) = i == j ? std::sqrt(rest) : rest / at(j, j);
    }
    for (size_t k = 0; k < i; ++k) right[i] -= at(i, k) * right[k];
    right[i] /= at(i, i);
  }
  for (size_t i = size; i-- > 0;) {
    for (size_t k = i + 1; k < size; ++k) right[i] -= at(k, i) * right[k];
    right[i] /= at(i, i);
  }
  return right;
}

}  // namespace

absl::StatusOr<Logistic> Logistic::Fit(const Examples& examples, double ridge) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<double> shares, SharesOfSides(examples));
  Logistic model;
  model.classes_ = Classes(examples.conditions, shares);
  ABSL_ASSIGN_OR_RETURN(const Conditions encoded, model.classes_.Encode(examples.conditions));

  size_t term_count = 1;
  for (size_t column = 0; column < encoded.column_count(); ++column) {
    model.columns_.emplace_back(Describe(encoded, column, shares)).first_term = term_count;
    term_count += model.TermCount(column);
  }
  model.coefficients_.resize(term_count);

  const double ridge_per_share = ridge / std::ranges::count(examples.used, true);
  for (int step = 0; step < kMaxNewtonStepCount; ++step) {
    if (model.Improve(encoded, examples.used, shares, ridge_per_share) < kSettledChange) break;
  }
  model.MeasureMeanEffects(encoded, shares);
  return model;
}

absl::StatusOr<std::vector<float>> Logistic::Score(const Conditions& conditions) const {
  ABSL_ASSIGN_OR_RETURN(const Conditions encoded, classes_.Encode(conditions));
  std::vector<float> scores(encoded.row_count());
  std::vector<Term> terms;
  for (size_t row = 0; row < scores.size(); ++row) scores[row] = Expand(encoded.row(row), terms);
  return scores;
}

absl::StatusOr<std::vector<float>> Logistic::Explain(const Conditions& conditions) const {
  ABSL_ASSIGN_OR_RETURN(const Conditions encoded, classes_.Encode(conditions));
  std::vector<float> at_zero;
  double baseline = coefficients_.front();
  for (const Column& column : columns_) {
    at_zero.push_back(-column.mean_effect);
    baseline += column.mean_effect;
  }
  at_zero.push_back(baseline);

  std::vector<float> contributions;
  std::vector<Term> terms;
  for (size_t row = 0; row < encoded.row_count(); ++row) {
    const auto of_row = contributions.insert(contributions.end(), at_zero.begin(), at_zero.end());
    Expand(encoded.row(row), terms);
    for (const Term& term : absl::MakeSpan(terms).subspan(1))
      of_row[term.column] += coefficients_[term.index] * term.value;
  }
  return contributions;
}

bool Logistic::IsSound() const {
  if (columns_.size() != classes_.column_count()) return false;
  size_t term_count = 1;
  for (size_t index = 0; index < columns_.size(); ++index) {
    const Column& column = columns_[index];
    if (column.first_term != term_count || column.deviation <= 0 || column.lowest > column.highest)
      return false;
    term_count += TermCount(index);
  }
  return term_count == coefficients_.size();
}

Logistic::Column Logistic::Describe(const Conditions& encoded, size_t column,
                                    absl::Span<const double> shares) {
  if (encoded.categorical[column]) return {};
  Column result = {.lowest = HUGE_VAL, .highest = -HUGE_VAL};
  double total = 0;
  double squares = 0;
  for (size_t row = 0; row < shares.size(); ++row) {
    const double value = encoded.row(row)[column];
    if (std::isnan(value)) continue;
    total += shares[row];
    const double offset = value - result.mean;
    result.mean += offset * shares[row] / total;
    squares += shares[row] * offset * (value - result.mean);
    result.lowest = std::min(result.lowest, value);
    result.highest = std::max(result.highest, value);
  }
  if (result.lowest >= result.highest || squares <= 0) return {};  // Any value then counts as 0.
  result.deviation = std::sqrt(squares / total);
  return result;
}

size_t Logistic::TermCount(size_t column) const {
  return 1 + (classes_.categorical(column) ? classes_.class_count(column) : 2);
}

double Logistic::Expand(absl::Span<const float> row, std::vector<Term>& terms) const {
  terms.assign(1, {.value = 1});
  for (size_t index = 0; index < row.size(); ++index) {
    const Column& column = columns_[index];
    const double value = row[index];
    if (std::isnan(value)) {
      terms.push_back({index, column.first_term, 1});
    } else if (classes_.categorical(index)) {
      terms.push_back({index, column.first_term + 1 + static_cast<size_t>(value), 1});
    } else {
      const double standard =
          (std::clamp(value, column.lowest, column.highest) - column.mean) / column.deviation;
      terms.push_back({index, column.first_term + 1, standard});
      terms.push_back({index, column.first_term + 2, standard * standard - 1});
    }
  }
  double score = 0;
  for (const Term& term : terms) score += coefficients_[term.index] * term.value;
  return score;
}

double Logistic::Improve(const Conditions& encoded, const std::vector<bool>& used,
                         absl::Span<const double> shares, double ridge) {
  const size_t size = coefficients_.size();
  std::vector<double> slope(size);
  std::vector<double> curvature(size * size);
  for (size_t i = 0; i < size; ++i) {
    slope[i] = -ridge * coefficients_[i];
    curvature[i * size + i] = ridge;
  }
  std::vector<Term> terms;
  for (size_t row = 0; row < shares.size(); ++row) {
    const double chance = 1 / (1 + std::exp(-Expand(encoded.row(row), terms)));
    const double error = shares[row] * ((used[row] ? 1 : 0) - chance);
    const double variance = shares[row] * chance * (1 - chance);
    for (size_t i = 0; i < terms.size(); ++i) {
      slope[terms[i].index] += error * terms[i].value;
      double* const line = &curvature[terms[i].index * size];
      const double factor = variance * terms[i].value;
      for (size_t j = 0; j <= i; ++j) line[terms[j].index] += factor * terms[j].value;
    }
  }
  const std::vector<double> step = SolveSymmetric(std::move(curvature), std::move(slope));
  double largest = 0;
  for (const double change : step) largest = std::max(largest, std::abs(change));
  const double damping = kLargestChange / std::max(largest, kLargestChange);
  for (size_t i = 0; i < size; ++i) coefficients_[i] += damping * step[i];
  return damping * largest;
}

void Logistic::MeasureMeanEffects(const Conditions& encoded, absl::Span<const double> shares) {
  std::vector<Term> terms;
  for (size_t row = 0; row < shares.size(); ++row) {
    Expand(encoded.row(row), terms);
    for (const Term& term : absl::MakeSpan(terms).subspan(1))
      columns_[term.column].mean_effect += shares[row] / 2 * coefficients_[term.index] * term.value;
  }
}

}  // namespace misa::habitat

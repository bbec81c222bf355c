#include "services/habitat/learner/bins.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace misa::habitat {
namespace {

struct Mass {
  float value = 0;
  double weight = 0;
};

// The distinct values of a column, ascending.
std::vector<Mass> MassesOf(const Conditions& encoded, size_t column,
                           absl::Span<const double> shares) {
  std::vector<Mass> rows;
  for (size_t row = 0; row < shares.size(); ++row) {
    const float value = encoded.row(row)[column];
    if (!std::isnan(value)) rows.push_back({value, shares[row]});
  }
  std::ranges::sort(rows, {}, &Mass::value);
  std::vector<Mass> masses;
  for (const Mass& row : rows) {
    if (masses.empty() || masses.back().value != row.value) masses.push_back({row.value});
    masses.back().weight += row.weight;
  }
  return masses;
}

// A value that outweighs a bin takes only one, and the rest share out the others.
std::vector<float> CutsBetween(const std::vector<Mass>& masses) {
  double weight_left = 0;
  for (const Mass& mass : masses) weight_left += mass.weight;
  std::vector<float> cuts;
  double in_bin = 0;
  for (size_t next = 1; next < masses.size() && cuts.size() + 1 < kMissingCode; ++next) {
    in_bin += masses[next - 1].weight;
    const size_t bins_left = kMissingCode - cuts.size();
    if (in_bin * bins_left < weight_left && masses.size() - next >= bins_left) continue;
    const float below = masses[next - 1].value;
    const float middle = std::midpoint(below, masses[next].value);
    cuts.push_back(middle > below ? middle : masses[next].value);
    weight_left -= std::exchange(in_bin, 0);
  }
  return cuts;
}

}  // namespace

Bins::Bins(const Conditions& encoded, absl::Span<const double> shares) {
  // Classes are few, and each occurs, so each one's bin has its own number.
  for (size_t column = 0; column < encoded.column_count(); ++column)
    cuts_.push_back(CutsBetween(MassesOf(encoded, column, shares)));
}

std::vector<uint8_t> Bins::Code(absl::Span<const float> values) const {
  std::vector<uint8_t> codes;
  codes.reserve(values.size());
  while (codes.size() < values.size()) {
    for (const std::vector<float>& cuts : cuts_) {
      const float value = values[codes.size()];
      codes.push_back(std::isnan(value) ? kMissingCode
                                        : std::ranges::upper_bound(cuts, value) - cuts.begin());
    }
  }
  return codes;
}

bool Bins::IsSound(size_t column_count) const {
  return cuts_.size() == column_count &&
         std::ranges::all_of(cuts_, [](const auto& cuts) { return cuts.size() < kMissingCode; });
}

}  // namespace misa::habitat

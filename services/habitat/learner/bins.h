// Turns each value into a code of one byte: its class's number, or its bin among the quantiles.

#ifndef MISA_SERVICES_HABITAT_LEARNER_BINS_H_
#define MISA_SERVICES_HABITAT_LEARNER_BINS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"

#include "services/habitat/learner/classes.h"
#include "services/habitat/learner/examples.h"

namespace misa::habitat {

inline constexpr int kMissingCode = kMaxClassCount;
inline constexpr int kCodeCount = kMissingCode + 1;

// Takes conditions that Classes has encoded.
class Bins {
 public:
  Bins() = default;

  // Gives the bins of a column about equal weights. `shares` has a weight for each row.
  Bins(const Conditions& encoded, absl::Span<const double> shares);

  // `values` holds whole rows of the constructor's columns, and so does the result.
  std::vector<uint8_t> Code(absl::Span<const float> values) const;

  // Whether it has this many columns, and gives only codes below kCodeCount.
  bool IsSound(size_t column_count) const;

  friend void Transfer(auto& archive, Bins& bins) { archive(bins.cuts_); }

 private:
  std::vector<std::vector<float>> cuts_;  // For each column, where each bin but the first begins.
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_BINS_H_

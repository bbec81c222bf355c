// Grows trees with XGBoost. Nothing else calls it, and this uses only the C API of its version 3.2.

#ifndef MISA_SERVICES_HABITAT_LEARNER_BOOSTER_H_
#define MISA_SERVICES_HABITAT_LEARNER_BOOSTER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/device/gpu.h"
#include "services/habitat/learner/trees.h"

namespace misa::habitat {

// Whose GPUs the linked build of XGBoost can use.
Vendor XgboostVendor();

struct CodedExamples {
  std::vector<bool> categorical;  // For each column.
  std::vector<uint8_t> codes;     // Row by row, as Bins gives them.
  std::vector<float> labels;      // For each row: 1 if used, and 0 if available.
  std::vector<float> weights;     // For each row.
  std::vector<float> offsets;     // For each row, the log of the odds that the trees add to.
};

struct BoostSettings {
  std::string device = "cpu";
  uint32_t seed = 0;
  int round_count = 0;
  double learning_rate = 0;
  double column_share = 1;      // Of the columns, those that one split may choose from.
  double min_child_weight = 1;  // A row of weight 1 counts a quarter at even odds, and else less.
  // A split puts the gap between two values on the lower side, or with this on the higher.
  bool mirrored = false;
};

struct Boosted {
  std::vector<Tree> trees;  // Their sum and the offset are the log of the odds of use.
  std::string device;       // XGBoost takes the CPU, with only a warning, if it finds no GPU.
  std::string file;         // The same model in XGBoost's own format.
};

// Computes on the calling thread, or on a GPU. Where a column has no missing value to learn from,
// such a value follows the larger branch.
absl::StatusOr<Boosted> Boost(const CodedExamples& examples, const BoostSettings& settings);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_BOOSTER_H_

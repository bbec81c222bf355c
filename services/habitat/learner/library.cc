#include "services/habitat/learner/library.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "services/habitat/learner/booster.h"

namespace misa::habitat {
namespace {

// Few distinct values fall into the same bins on any device, and every combination of them has its
// own share of use. So no two splits tie, and a GPU must grow the same trees as the CPU.
absl::StatusOr<std::vector<float>> ProbeBooster(std::string_view device, int batch_size) {
  constexpr int kRowsPerKind = 32;
  const std::vector<int> used_counts = {1, 4, 9, 14, 21, 30};
  Conditions conditions = {.categorical = {false, true}};
  std::vector<float> labels;
  for (int row = 0; row < std::max<int>(batch_size, kRowsPerKind * used_counts.size()); ++row) {
    const int kind = row % used_counts.size();
    const int level = kind / 2;
    conditions.values.push_back(level);
    conditions.values.push_back(kind % 2);
    labels.push_back(row / used_counts.size() % kRowsPerKind < used_counts[kind] ? 1 : 0);
  }
  ABSL_ASSIGN_OR_RETURN(
      const Booster booster,
      Booster::Fit(
          conditions, labels,
          {.device = std::string(device), .round_count = 4, .depth = 3, .learning_rate = 0.3}));
  ABSL_ASSIGN_OR_RETURN(const std::string used_device, booster.Device());
  if (used_device != device)
    return absl::InternalError(absl::StrCat("XGBoost fell back to ", used_device));
  return booster.Score(conditions);
}

}  // namespace

ComputeLibrary XgboostLibrary() {
  return {.vendor = XgboostVendor(),
          .start_gpu = [](const Profile&) { return absl::OkStatus(); },  // The first fit does.
          .probe = ProbeBooster};
}

}  // namespace misa::habitat

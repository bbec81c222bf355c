#include "services/habitat/learner/library.h"

#include <algorithm>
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
  CodedExamples examples = {.categorical = {false, true}};
  for (int row = 0; row < std::max<int>(batch_size, kRowsPerKind * used_counts.size()); ++row) {
    const int kind = row % used_counts.size();
    examples.codes.push_back(kind / 2);
    examples.codes.push_back(kind % 2);
    examples.labels.push_back(row / used_counts.size() % kRowsPerKind < used_counts[kind] ? 1 : 0);
  }
  examples.weights.resize(examples.labels.size(), 1);
  examples.offsets.resize(examples.labels.size(), 0);
  ABSL_ASSIGN_OR_RETURN(
      const Boosted boosted,
      Boost(examples, {.device = std::string(device), .round_count = 4, .learning_rate = 0.3}));
  if (boosted.device != device)
    return absl::InternalError(absl::StrCat("XGBoost fell back to ", boosted.device));
  std::vector<float> scores(examples.labels.size());
  Trees(boosted.trees, examples.categorical.size())
      .AddScores(examples.codes, absl::MakeSpan(scores));
  return scores;
}

}  // namespace

ComputeLibrary XgboostLibrary() {
  return {.vendor = XgboostVendor(),
          .start_gpu = [](const Profile&) { return absl::OkStatus(); },  // The first fit does.
          .probe = ProbeBooster};
}

}  // namespace misa::habitat

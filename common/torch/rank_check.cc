#include "common/torch/rank_check.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "common/console/format.h"

namespace misa {
namespace {

// Rounding alone gives 1e-6, but may tip a ReLU or a draw. A lost or misweighted share gives 0.1.
constexpr double kLargestGradientError = 1e-2;
constexpr double kIncomparable = std::numeric_limits<double>::infinity();

// As a share of the parameter's largest gradient.
double GradientError(absl::Span<const float> expected, absl::Span<const float> seen) {
  if (seen.size() != expected.size()) return kIncomparable;
  float largest = 0;
  float error = 0;
  for (size_t i = 0; i < seen.size(); ++i) {
    if (!std::isfinite(seen[i] - expected[i])) return kIncomparable;
    largest = std::max(largest, std::abs(expected[i]));
    error = std::max(error, std::abs(seen[i] - expected[i]));
  }
  return largest > 0 ? error / largest : kIncomparable;
}

std::vector<std::vector<float>> AllGradients(absl::Span<const Learned> networks) {
  std::vector<std::vector<float>> all;
  for (const Learned& one : networks) {
    all.insert(all.end(), one.last_gradients.begin(), one.last_gradients.end());
  }
  return all;
}

absl::Status CompareGradients(absl::Span<const Learned> alone,
                              const absl::StatusOr<std::vector<Learned>>& other,
                              std::string_view name) {
  ABSL_RETURN_IF_ERROR(other.status());
  const std::vector<std::vector<float>> expected = AllGradients(alone);
  const std::vector<std::vector<float>> seen = AllGradients(*other);
  double worst = seen.empty() || seen.size() != expected.size() ? kIncomparable : 0;
  for (size_t i = 0; i < std::min(seen.size(), expected.size()); ++i) {
    worst = std::max(worst, GradientError(expected[i], seen[i]));
  }
  console::Say(
      absl::StrCat("Largest difference from one process's gradients, ", name, ": ", worst));
  if (worst <= kLargestGradientError) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("The gradients are wrong ", name, "."));
}

absl::StatusOr<std::vector<Learned>> StopAndResume(const std::string& device, ShortCourse train) {
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory directory, TemporaryDirectory::Create());
  bool resumed = false;
  const Venue venue{.checkpoints = directory.path(), .on_resume = [&] { resumed = true; }};
  int step_count = 0;
  train(device, venue, [&](double, std::string_view stage) {
    const bool is_time = stage == kTrainingStage && ++step_count == kRankCheckStepCount;
    return is_time ? absl::CancelledError() : absl::OkStatus();
  }).IgnoreError();
  ABSL_ASSIGN_OR_RETURN(std::vector<Learned> learned, train(device, venue, IgnoreProgress));
  if (!resumed) return absl::InternalError("A stopped training left no checkpoint.");
  return learned;
}

}  // namespace

absl::Status CheckRanks(const Device& device, ShortCourse train) {
  ABSL_ASSIGN_OR_RETURN(std::vector<Learned> alone, train("cpu", {}, IgnoreProgress));
  // Five cannot have equal shares.
  for (const int count : {2, 5}) {
    ABSL_RETURN_IF_ERROR(CompareGradients(alone,
                                          train("cpu", {.rank_count = count}, IgnoreProgress),
                                          absl::StrCat("with ", count, " Gloo ranks")));
  }
  if (device.is_gpu()) {
    const Venue venue{.rank_count = static_cast<int>(GpusInReach().size()), .gpus = GpusInReach()};
    const std::string_view noun = device.supported == Vendor::kAmd ? "RCCL rank" : "NCCL rank";
    ABSL_ASSIGN_OR_RETURN(alone, train(device.name, {}, IgnoreProgress));
    ABSL_RETURN_IF_ERROR(CompareGradients(alone, train(device.name, venue, IgnoreProgress),
                                          "with " + console::Count(venue.rank_count, noun)));
  }
  return CompareGradients(alone, StopAndResume(device.name, train), "after a checkpoint");
}

}  // namespace misa

#include "services/habitat/tools/check.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "common/console/device_check.h"
#include "common/console/format.h"
#include "services/habitat/learner/forest.h"
#include "services/habitat/learner/metrics.h"

namespace misa::habitat {
namespace {

constexpr int kCheckPlaceCount = 120'000;
constexpr int kCheckColumnCount = 8;
constexpr int kMapCellCount = 720 * 360;
constexpr int kExplainedPlaceCount = 10'000;

// A GPU draws other columns for its splits than the CPU, so the trees differ, but not their skill.
constexpr double kLargestAucLoss = 0.01;
constexpr double kLeastCheckAuc = 0.8;

// Use depends on a trend, an optimum that is sometimes missing, an interaction and a class.
Examples SimulatePlaces(int count, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<float> normal;
  Examples places = {.conditions = {.categorical = std::vector<bool>(kCheckColumnCount)},
                     .weights = std::vector<float>(count, 1)};
  places.conditions.categorical.back() = true;
  std::vector<float> row(kCheckColumnCount);
  for (int i = 0; i < count; ++i) {
    std::ranges::generate(row, [&] { return normal(random); });
    const int cover = random() % 20;
    row.back() = cover;
    const float appeal = row[0] - row[1] * row[1] + row[2] * row[3] + (cover % 3 == 0 ? 1 : 0);
    places.used.push_back(appeal + normal(random) > 0.5);
    if (i % 20 == 0) row[1] = NAN;
    std::ranges::copy(row, std::back_inserter(places.conditions.values));
  }
  return places;
}

// Keeps the forest of each device, for the work that follows its fit.
class ForestRehearsal {
 public:
  explicit ForestRehearsal(int thread_count) : thread_count_(thread_count) {}

  absl::Status Fit(const std::string& device) {
    ABSL_ASSIGN_OR_RETURN(const Forest forest,
                          Forest::Fit(training_, 1, {device, thread_count_}, IgnoreProgress));
    if (forest.device() != device)
      return absl::InternalError(absl::StrCat("XGBoost fell back to ", forest.device(), "."));
    forests_.insert_or_assign(device, forest);
    return absl::OkStatus();
  }

  absl::Status Score(const std::string& device) const {
    return forests_.at(device).Score(map_.conditions).status();
  }

  absl::Status Explain(const std::string& device) const {
    return forests_.at(device).Explain(fresh_.conditions).status();
  }

  absl::StatusOr<double> FreshAuc(const std::string& device) const {
    ABSL_ASSIGN_OR_RETURN(const std::vector<float> scores,
                          forests_.at(device).Score(fresh_.conditions));
    return Auc(scores, fresh_.used, fresh_.weights).value();
  }

 private:
  const int thread_count_;
  const Examples training_ = SimulatePlaces(kCheckPlaceCount, 1);
  const Examples map_ = SimulatePlaces(kMapCellCount, 2);
  const Examples fresh_ = SimulatePlaces(kExplainedPlaceCount, 3);
  std::map<std::string, Forest> forests_;
};

}  // namespace

absl::Status Check(const Device& device, int thread_count, const ComputeLibrary& library) {
  ForestRehearsal rehearsal(thread_count);
  ABSL_RETURN_IF_ERROR(console::CheckDevice(
      device, library,
      {{"fit " + console::Count(kCheckPlaceCount, "place"),
        std::bind_front(&ForestRehearsal::Fit, &rehearsal)},
       {absl::StrCat("score ", console::Count(kMapCellCount), ", always on the CPU"),
        std::bind_front(&ForestRehearsal::Score, &rehearsal)},
       {absl::StrCat("explain ", console::Count(kExplainedPlaceCount), ", always on the CPU"),
        std::bind_front(&ForestRehearsal::Explain, &rehearsal)}}));
  ABSL_ASSIGN_OR_RETURN(const double expected, rehearsal.FreshAuc("cpu"));
  ABSL_ASSIGN_OR_RETURN(const double seen, rehearsal.FreshAuc(device.name));
  console::Say(absl::StrFormat("AUC on new places: %.3f on cpu, and %.3f on %s", expected, seen,
                               device.name));
  return seen >= std::max(kLeastCheckAuc, expected - kLargestAucLoss)
             ? absl::OkStatus()
             : absl::InternalError("The model has learned less than it should.");
}

}  // namespace misa::habitat

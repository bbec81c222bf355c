// One XGBoost model. Only this file's source calls XGBoost, through the C API of its version 3.2.

#ifndef MISA_SERVICES_HABITAT_LEARNER_BOOSTER_H_
#define MISA_SERVICES_HABITAT_LEARNER_BOOSTER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/device/gpu.h"
#include "services/habitat/learner/examples.h"

namespace misa::habitat {

// Whose GPUs the linked build of XGBoost can use.
Vendor XgboostVendor();

// Computes on the calling thread, or on a GPU. Classes are numbered from 0. Thread-safe.
class Booster {
 public:
  struct Settings {
    std::string device = "cpu";
    uint32_t seed = 0;
    int round_count = 0;
    int depth = 0;
    double learning_rate = 0;
    double column_share = 1;      // Of the columns, those that one split may choose from.
    double min_child_weight = 1;  // A row weighs a quarter at even odds, and less at any others.
  };

  // `labels` has 1 for each used row and 0 for each available one.
  static absl::StatusOr<Booster> Fit(const Conditions& conditions, absl::Span<const float> labels,
                                     const Settings& settings);

  static absl::StatusOr<Booster> Parse(std::string_view bytes, const std::string& device);
  absl::StatusOr<std::string> Serialize() const;

  // For each row, the log of the odds.
  absl::StatusOr<std::vector<float>> Score(const Conditions& conditions) const;

  // For each row, each column's SHAP contribution and then the baseline.
  absl::StatusOr<std::vector<float>> Explain(const Conditions& conditions) const;

  // Where it computes. XGBoost takes the CPU, with only a warning, if it finds no GPU.
  absl::StatusOr<std::string> Device() const;

 private:
  using Handle = std::unique_ptr<void, int (*)(void*)>;

  explicit Booster(Handle handle) : handle_(std::move(handle)) {}

  absl::StatusOr<std::vector<float>> Predict(const Conditions& conditions, int type) const;

  Handle handle_;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_BOOSTER_H_

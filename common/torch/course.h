// Trains a model's networks, in this process or in several. It is free of Torch's headers.

#ifndef MISA_COMMON_TORCH_COURSE_H_
#define MISA_COMMON_TORCH_COURSE_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/base/progress.h"
#include "common/base/status.h"
#include "common/device/venue.h"
#include "common/torch/checkpoint.h"

namespace misa {

class RankGroup;

// What RunCourse() tells its Progress.
inline constexpr std::string_view kTrainingStage = "training the networks";

// All that is needed to train a model's networks, in a form that other processes can be given.
struct Course {
  uint64_t seed = 0;
  int32_t network_count = 0;
  int32_t step_count = 0;                  // For each.
  std::vector<std::string_view> material;  // Arrays of plain data, which it does not own.

  template <typename T>
  void Add(absl::Span<const T> array) {
    static_assert(std::is_trivially_copyable_v<T>);
    material.emplace_back(reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T));
  }

  template <typename T>
  absl::Span<const T> Get(int index) const {
    return {reinterpret_cast<const T*>(material[index].data()), material[index].size() / sizeof(T)};
  }
};

// One process's part in the training of one network.
struct Seat {
  std::string device = "cpu";
  RankGroup* group = nullptr;  // Those with whom it shares each batch, if any.

  // Called before each step. Its error ends the training.
  std::function<absl::Status(int steps_done)> on_step = [](int) { return absl::OkStatus(); };

  std::optional<OptimizerCheckpoint> start;
  std::filesystem::path checkpoint_file;  // Empty if it writes none.
  absl::Duration checkpoint_interval;
};

struct Learned {
  std::vector<float> weights;
  // By parameter, and before clipping. They show whether two ways of training agree.
  std::vector<std::vector<float>> last_gradients;

  friend void Transfer(auto& archive, Learned& learned) {
    archive(learned.weights, learned.last_gradients);
  }
};

// Trains one network of a course. A program has one, which its main() also gives to RunRank().
using Teacher = absl::StatusOr<Learned> (*)(const Course& course, int network, const Seat& seat);

// Gives each network's result. Without ranks, up to `thread_count` networks train side by side on
// `device`. With ranks they train one after another, and the loss of any rank fails with RANK_LOST
// or RANK_STALLED. No rank outlives the call, or this process.
absl::StatusOr<std::vector<Learned>> RunCourse(Teacher teacher, const Course& course,
                                               const std::string& device, int thread_count,
                                               const Venue& venue, const Progress& progress);

}  // namespace misa

#endif  // MISA_COMMON_TORCH_COURSE_H_

#ifndef MISA_COMMON_TORCH_CHECKPOINT_H_
#define MISA_COMMON_TORCH_CHECKPOINT_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace misa {

// All that one network's training has changed, so that it can go on as if it had never stopped.
struct OptimizerCheckpoint {
  int32_t steps_done = 0;
  int32_t step_count = 0;  // That were planned.
  std::vector<float> weights;
  std::vector<float> mean_gradients;  // These two are Adam's.
  std::vector<float> mean_squares;
  std::string batch_generator;
  std::string noise_generator;

  friend void Transfer(auto& archive, OptimizerCheckpoint& checkpoint) {
    archive(checkpoint.steps_done, checkpoint.step_count, checkpoint.weights,
            checkpoint.mean_gradients, checkpoint.mean_squares, checkpoint.batch_generator,
            checkpoint.noise_generator);
  }
};

// Training can do without checkpoints, so these only log their faults. A damaged file counts as
// none, and a file is replaced all at once.
std::optional<OptimizerCheckpoint> ReadCheckpoint(const std::filesystem::path& file);
void WriteCheckpoint(const std::filesystem::path& file, const OptimizerCheckpoint& checkpoint);

}  // namespace misa

#endif  // MISA_COMMON_TORCH_CHECKPOINT_H_

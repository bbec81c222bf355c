// The training loop of every network. This includes Torch's headers, so only the one file that
// holds a network's layers includes it. Like Torch, these throw: see errors.h.

#ifndef MISA_COMMON_TORCH_OPTIMIZE_H_
#define MISA_COMMON_TORCH_OPTIMIZE_H_

#include <torch/nn/module.h>

#include <cstdint>
#include <random>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/torch/course.h"

namespace misa {

// The examples of a batch that fall to this process. A loss takes its random numbers and its means
// over the batch from here, and so does not depend on how many processes there are. `dim` is the
// dimension that runs along the examples.
class Share {
 public:
  // Of the `count` examples from `first` on, which `group` divides unless it is null.
  Share(int64_t first, int64_t count, RankGroup* group, at::Generator& generator);

  template <typename Batch>
  auto Of(const Batch& batch) const {
    return absl::MakeConstSpan(batch).subspan(first_ + before_, size_);
  }
  int64_t size() const { return size_; }

  // On the CPU.
  torch::Tensor Uniform(at::IntArrayRef sizes, int dim) const;
  torch::Tensor Normal(at::IntArrayRef sizes, int dim) const;

  // For each row of `chances`, `count` columns drawn with replacement. On the CPU.
  torch::Tensor Choose(const torch::Tensor& chances, int count) const;

  // Keeps the dimension. No gradient passes between processes.
  torch::Tensor Mean(const torch::Tensor& values, int dim) const;

 private:
  std::vector<int64_t> Widen(at::IntArrayRef sizes, int dim) const;

  int64_t first_;
  int64_t count_;
  int64_t before_ = 0;  // How many of those fall to the ranks before this one.
  int64_t size_;
  RankGroup* group_;
  at::Generator* generator_;
};

struct Optimization {
  uint64_t seed = 0;
  int step_count = 0;
  int batch_size = 0;
  double learning_rate = 0;  // At the first step. It falls to 0 along a cosine.
  double weight_decay = 0;

  absl::FunctionRef<void(std::mt19937_64&)> draw_batch;
  // Of a share of the latest batch, or of a part of it where BatchLimit splits it.
  absl::FunctionRef<torch::Tensor(const Share&)> mean_loss;
};

// Trains `layers` with AdamW. `noise` gives the shares' random numbers. From a checkpoint it ends
// with the same weights as from the start, and in a group with those of one process within
// rounding.
absl::StatusOr<Learned> Optimize(torch::nn::Module& layers, const Optimization& plan,
                                 at::Generator& noise, const Seat& seat);

}  // namespace misa

#endif  // MISA_COMMON_TORCH_OPTIMIZE_H_

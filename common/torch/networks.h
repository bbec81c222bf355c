// What every network does with its parameters. This includes Torch's headers, so only the one file
// that holds a network's layers includes it. Like Torch, these throw: see errors.h.

#ifndef MISA_COMMON_TORCH_NETWORKS_H_
#define MISA_COMMON_TORCH_NETWORKS_H_

#include <torch/nn/module.h>
#include <torch/nn/utils/clip_grad.h>
#include <torch/nn/utils/convert_parameters.h>
#include <torch/optim/adamw.h>
#include <torch/utils.h>

#include <cmath>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

#include "common/device/batch_limit.h"
#include "common/torch/errors.h"

namespace misa {

inline std::vector<float> ToFloats(const torch::Tensor& tensor) {
  const torch::Tensor all = tensor.detach().cpu().contiguous();
  return {all.data_ptr<float>(), all.data_ptr<float>() + all.numel()};
}

// In the order in which the layers were registered.
inline std::vector<float> WeightsOf(const torch::nn::Module& layers) {
  return ToFloats(torch::nn::utils::parameters_to_vector(layers.parameters()));
}

// Throws unless there are just as many as WeightsOf() gives.
inline void SetWeights(const std::vector<float>& weights, torch::nn::Module& layers) {
  std::vector<torch::Tensor> parameters = layers.parameters();
  std::vector<int64_t> sizes;
  sizes.reserve(parameters.size());
  for (const torch::Tensor& parameter : parameters) sizes.push_back(parameter.numel());
  const std::vector<torch::Tensor> values = torch::tensor(weights).split_with_sizes(sizes);
  const torch::NoGradGuard no_grad;
  for (size_t i = 0; i < parameters.size(); ++i)
    parameters[i].copy_(values[i].view_as(parameters[i]));
}

struct Optimization {
  uint64_t seed = 0;
  int step_count = 0;
  int batch_size = 0;
  double learning_rate = 0;  // At the first step. It falls to 0 along a cosine.
  double weight_decay = 0;
};

// Trains `layers` with AdamW. `draw(position in the batch, random)` gives an example, and
// `mean_loss` takes a span of them: a batch, or a part where BatchLimit splits it. `on_step` is
// called before each step, and its error ends the training.
absl::Status Optimize(torch::nn::Module& layers, const Optimization& plan, const auto& draw,
                      const auto& mean_loss, absl::FunctionRef<absl::Status()> on_step) {
  const std::string device = layers.parameters().front().device().str();
  torch::optim::AdamW optimizer(layers.parameters(),
                                torch::optim::AdamWOptions().weight_decay(plan.weight_decay));
  std::mt19937_64 random(plan.seed);
  std::vector<decltype(draw(0, random))> batch(plan.batch_size);
  const auto accumulate_gradient = [&](int part_size) {
    optimizer.zero_grad();
    return CatchTorchErrors(device, [&] {
      for (size_t first = 0; first < batch.size(); first += part_size) {
        const auto part = absl::MakeConstSpan(batch).subspan(first, part_size);
        (mean_loss(part) * (1.0 * part.size() / batch.size())).backward();
      }
      return absl::OkStatus();
    });
  };
  for (int step = 0; step < plan.step_count; ++step) {
    ABSL_RETURN_IF_ERROR(on_step());
    const double decay = (1 + std::cos(std::numbers::pi * step / plan.step_count)) / 2;
    optimizer.param_groups().front().options().set_lr(plan.learning_rate * decay);
    for (int i = 0; i < plan.batch_size; ++i) batch[i] = draw(i, random);
    ABSL_RETURN_IF_ERROR(
        BatchLimit::OfProcess().RunTrainingStep(plan.batch_size, accumulate_gradient));
    torch::nn::utils::clip_grad_norm_(layers.parameters(), 1);
    optimizer.step();
  }
  return absl::OkStatus();
}

// For comparing devices: `outputs`, and then the gradient of their mean square.
inline std::vector<float> OutputsAndGradients(const torch::Tensor& outputs,
                                              const torch::nn::Module& layers) {
  outputs.square().mean().backward();
  std::vector<torch::Tensor> results = {outputs.detach().flatten()};
  for (const torch::Tensor& parameter : layers.parameters()) {
    // Gradients are small, and a wrong one must not pass for rounding.
    results.push_back(parameter.grad().flatten() / parameter.grad().abs().max());
  }
  return ToFloats(torch::cat(results));
}

}  // namespace misa

#endif  // MISA_COMMON_TORCH_NETWORKS_H_

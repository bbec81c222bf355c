// What every network does with its parameters. This includes Torch's headers, so only the one file
// that holds a network's layers includes it. Like Torch, these throw: see errors.h.

#ifndef MISA_COMMON_TORCH_NETWORKS_H_
#define MISA_COMMON_TORCH_NETWORKS_H_

#include <torch/nn/module.h>
#include <torch/utils.h>

#include <vector>

namespace misa {

inline std::vector<float> ToFloats(const torch::Tensor& tensor) {
  const torch::Tensor all = tensor.detach().cpu().contiguous();
  return {all.data_ptr<float>(), all.data_ptr<float>() + all.numel()};
}

// The values of all `tensors`, in one row.
inline torch::Tensor Join(const std::vector<torch::Tensor>& tensors) {
  std::vector<torch::Tensor> rows;
  rows.reserve(tensors.size());
  for (const torch::Tensor& tensor : tensors) rows.push_back(tensor.detach().flatten());
  return torch::cat(rows);
}

inline std::vector<float> Flatten(const std::vector<torch::Tensor>& tensors) {
  return ToFloats(Join(tensors));
}

// Undoes Join(). Throws unless `row` has just as many values as `tensors`.
inline void Scatter(const torch::Tensor& row, const std::vector<torch::Tensor>& tensors) {
  std::vector<int64_t> sizes;
  sizes.reserve(tensors.size());
  for (const torch::Tensor& tensor : tensors) sizes.push_back(tensor.numel());
  const std::vector<torch::Tensor> values = row.split_with_sizes(sizes);
  const torch::NoGradGuard no_grad;
  for (size_t i = 0; i < tensors.size(); ++i) tensors[i].copy_(values[i].view_as(tensors[i]));
}

// `weights` are in the order in which the layers were registered.
inline void SetWeights(const std::vector<float>& weights, torch::nn::Module& layers) {
  Scatter(torch::tensor(weights), layers.parameters());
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

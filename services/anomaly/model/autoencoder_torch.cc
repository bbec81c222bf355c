// The autoencoder's layers and training. Batches are [days, windows, values].

#include <ATen/CPUGeneratorImpl.h>
#include <torch/nn/modules/linear.h>
#include <torch/nn/modules/rnn.h>
#include <torch/nn/utils/clip_grad.h>
#include <torch/nn/utils/convert_parameters.h>
#include <torch/optim/adamw.h>
#include <torch/utils.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <string>
#include <type_traits>

#include "absl/strings/str_cat.h"

#include "services/anomaly/model/autoencoder.h"
#include "services/anomaly/model/device_check.h"

namespace misa::anomaly {
namespace {

using torch::Tensor;

constexpr int kBatchSize = 96;
constexpr int kMaxBatchSize = 512;
constexpr double kLearningRate = 0.02;
constexpr double kWeightDecay = 0.05;

// In training the inputs are blurred, so that it learns what windows are like and not how to copy.
constexpr double kInputNoise = 0.3;

class Layers : public torch::nn::Module {
 public:
  explicit Layers(std::string_view device) : device_(std::string(device)) { to(device_); }

  // Torch's own initial weights come from a global generator, which threads would race for.
  void Randomize(at::Generator& generator) {
    const torch::NoGradGuard no_grad;
    const double bound = 1 / std::sqrt(Autoencoder::kWidth);
    for (Tensor& parameter : parameters()) {
      parameter.copy_(torch::empty(parameter.sizes()).uniform_(-bound, bound, generator));
    }
  }

  std::vector<float> Weights() const {
    const Tensor all = torch::nn::utils::parameters_to_vector(parameters()).cpu();
    return {all.data_ptr<float>(), all.data_ptr<float>() + all.numel()};
  }

  void SetWeights(const std::vector<float>& weights) {
    const torch::NoGradGuard no_grad;
    const Tensor all = torch::tensor(weights);
    int64_t start = 0;
    for (Tensor& parameter : parameters()) {
      parameter.copy_(all.narrow(0, start, parameter.numel()).view_as(parameter));
      start += parameter.numel();
    }
  }

  Tensor ToBatch(absl::Span<const Window> windows) const {
    return at::from_blob(const_cast<Window*>(windows.data()),
                         {std::ssize(windows), kWindowDays, kInputCount}, torch::kFloat)
        .transpose(0, 1)
        .contiguous()
        .to(device_);
  }

  Tensor Forward(const Tensor& batch) {
    const Tensor code = code_(std::get<0>(encoder_(batch))[-1]).tanh();
    const Tensor context = batch.narrow(2, kFeatureCount, kContextCount);
    return output_(
        std::get<0>(decoder_(torch::cat({code.expand({kWindowDays, -1, -1}), context}, 2))));
  }

 private:
  static constexpr int kWidth = Autoencoder::kWidth;
  static constexpr int kCodeSize = Autoencoder::kCodeSize;

  torch::Device device_;
  torch::nn::LSTM encoder_ = register_module("encoder", torch::nn::LSTM(kInputCount, kWidth));
  torch::nn::Linear code_ = register_module("code", torch::nn::Linear(kWidth, kCodeSize));
  torch::nn::LSTM decoder_ =
      register_module("decoder", torch::nn::LSTM(kCodeSize + kContextCount, kWidth));
  torch::nn::Linear output_ =
      register_module("output", torch::nn::Linear(kWidth, Autoencoder::kOutputCount));
};

// The negative log-likelihood of the features under the reconstruction.
Tensor Loss(Layers& layers, const Tensor& batch, at::Generator& generator) {
  const Tensor noise = kInputNoise * torch::randn(batch.sizes(), generator).to(batch.device());
  const std::vector<Tensor> halves = layers.Forward(batch + noise).chunk(2, 2);
  const Tensor spread = Autoencoder::kLeastSpread + torch::softplus(halves[1]);
  const Tensor miss = (batch.narrow(2, 0, kFeatureCount) - halves[0]) / spread;
  return (miss.square() / 2 + spread.log()).mean();
}

// An autoencoder with its scales, and no weights yet.
Autoencoder FitScales(absl::Span<const std::vector<Window>* const> groups) {
  Autoencoder autoencoder;
  for (int i = 0; i < kInputCount; ++i) {
    double mean = 0;
    double square = 0;
    for (const std::vector<Window>* group : groups) {
      const double weight = 1.0 / group->size() / groups.size();
      for (const Window& window : *group) {
        mean += weight * window.back()[i];
        square += weight * window.back()[i] * window.back()[i];
      }
    }
    autoencoder.means[i] = mean;
    autoencoder.scales[i] = std::sqrt(std::max(square - mean * mean, 0.04));
  }
  return autoencoder;
}

// Runs `work`, and turns what Torch throws into a status.
template <typename Work>
std::invoke_result_t<Work> CatchTorchErrors(std::string_view device, const Work& work) {
  try {
    return work();
  } catch (const c10::Error& error) {
    return Error(
        absl::StatusCode::kInternal, "TORCH_FAILED",
        absl::StrCat("Torch failed on device \"", device, "\": ", error.what_without_backtrace()));
  } catch (const std::exception& error) {
    return Error(absl::StatusCode::kInternal, "TORCH_FAILED", error.what());
  }
}

}  // namespace

absl::StatusOr<Autoencoder> Autoencoder::Train(const Groups& groups, const Schedule& schedule,
                                               std::string_view device,
                                               absl::FunctionRef<absl::Status()> on_step) {
  std::vector<const std::vector<Window>*> filled;
  for (const std::vector<Window>& group : groups) {
    if (!group.empty()) filled.push_back(&group);
  }
  if (filled.empty()) return FailedPrecondition("TOO_LITTLE_DATA", "There is no window to learn.");
  Autoencoder autoencoder = FitScales(filled);

  return CatchTorchErrors(device, [&]() -> absl::StatusOr<Autoencoder> {
    at::Generator generator = at::detail::createCPUGenerator(schedule.seed);
    std::mt19937_64 random(schedule.seed);
    Layers layers(device);
    layers.Randomize(generator);
    torch::optim::AdamW optimizer(layers.parameters(),
                                  torch::optim::AdamWOptions().weight_decay(kWeightDecay));
    std::vector<Window> batch(kBatchSize);
    for (int step = 0; step < schedule.step_count; ++step) {
      ABSL_RETURN_IF_ERROR(on_step());
      const double decay = (1 + std::cos(std::numbers::pi * step / schedule.step_count)) / 2;
      optimizer.param_groups().front().options().set_lr(kLearningRate * decay);
      for (int i = 0; i < kBatchSize; ++i) {
        const std::vector<Window>& group = *filled[i % filled.size()];
        batch[i] = autoencoder.Standardize(group[random() % group.size()]);
      }
      optimizer.zero_grad();
      Loss(layers, layers.ToBatch(batch), generator).backward();
      torch::nn::utils::clip_grad_norm_(layers.parameters(), 1);
      optimizer.step();
    }
    autoencoder.weights = layers.Weights();
    if (autoencoder.IsSound()) return autoencoder;
    return Error(absl::StatusCode::kInternal, "NETWORK_DIVERGED",
                 "The autoencoder's weights ran away. Train again with another seed.");
  });
}

absl::StatusOr<std::vector<Autoencoder::Outputs>> Autoencoder::RunInTorch(
    absl::Span<const Window> windows, std::string_view device) const {
  return CatchTorchErrors(device, [&]() -> absl::StatusOr<std::vector<Outputs>> {
    Layers layers(device);
    layers.SetWeights(weights);
    const torch::NoGradGuard no_grad;
    std::vector<Outputs> outputs(windows.size());
    at::from_blob(outputs.data(), {std::ssize(windows), kWindowDays, kOutputCount}, torch::kFloat)
        .copy_(layers.Forward(layers.ToBatch(windows)).transpose(0, 1));
    return outputs;
  });
}

absl::StatusOr<std::vector<float>> RunFixedAutoencoder(std::string_view device, int batch_size) {
  if (batch_size < 1 || batch_size > kMaxBatchSize) {
    return InvalidArgument("BATCH_SIZE_INVALID",
                           absl::StrCat("A batch holds 1 to ", kMaxBatchSize, " windows."));
  }
  return CatchTorchErrors(device, [&]() -> absl::StatusOr<std::vector<float>> {
    at::Generator generator = at::detail::createCPUGenerator(1);
    Layers layers(device);
    layers.Randomize(generator);
    std::vector<Window> windows(batch_size);
    at::from_blob(windows.data(), {batch_size, kWindowDays, kInputCount}, torch::kFloat)
        .uniform_(-2, 2, generator);
    const torch::NoGradGuard no_grad;
    const Tensor all = layers.Forward(layers.ToBatch(windows)).transpose(0, 1).cpu().contiguous();
    return std::vector(all.data_ptr<float>(), all.data_ptr<float>() + all.numel());
  });
}

}  // namespace misa::anomaly

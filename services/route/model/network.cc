// Shapes in the comments: B moments in the batch, A analogues, K knots, and 2 for east and north.

#include "services/route/model/network.h"

#include <ATen/CPUGeneratorImpl.h>
#include <torch/nn/modules/linear.h>
#include <torch/nn/modules/rnn.h>
#include <torch/utils.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "common/device/batch_limit.h"
#include "common/torch/errors.h"
#include "common/torch/networks.h"
#include "common/torch/optimize.h"

namespace misa::route {
namespace {

using torch::Tensor;

constexpr int kWidth = 32;
constexpr int kBatchSize = 48;
constexpr int kRivalCount = 4;
constexpr double kLearningRate = 0.01;
constexpr double kWeightDecay = 0.1;
constexpr double kDropout = 0.4;

// A network is surer of the few animals that it learned from than it should be of new ones. These
// two pay it a little extra for spread, and for keeping many analogues in play.
constexpr double kSpreadReward = 1.015;
constexpr double kEntropyReward = 0.01;

// The rows of the last layer: a logit, a jitter, stretches, pulls, and a push along each heading.
constexpr std::array<int64_t, 5> kOutputRows = {1, 1, kKnotCount, kKnotCount,
                                                Features::kHeadingCount};
constexpr int kTimingWidth = kKnotCount * Features::kHeadingCount;
constexpr int kOutputWidth = 2 + 2 * kKnotCount + Features::kHeadingCount;

// Stacks one array of floats from each item into a tensor of `shape`, with a new dimension at
// `dim`.
template <typename Item, typename Array>
Tensor Stack(absl::Span<const Item* const> items, Array Item::* array, at::IntArrayRef shape,
             int dim, torch::Device device) {
  std::vector<Tensor> views;
  views.reserve(items.size());
  for (const Item* item : items) {
    views.push_back(at::from_blob(const_cast<Array*>(&(item->*array)), shape, torch::kFloat));
  }
  return torch::stack(views, dim).to(device);
}

// The norm over a first dimension of size 2, with a gradient at zero.
Tensor Norm(const Tensor& vectors) { return (vectors.square().sum(0) + 1e-8).sqrt(); }

// Advice for a batch.
struct Output {
  Tensor chance;   // [B, A]
  Tensor jitter;   // [B, A]
  Tensor stretch;  // [K, B, A]
  Tensor knots;    // [2, K, B, A]
};

class Layers : public torch::nn::Module {
 public:
  explicit Layers(torch::Device device) : device_(device) { to(device); }

  // Torch's own initial weights come from a global generator, which threads would race for.
  void Randomize(at::Generator& generator) {
    const torch::NoGradGuard no_grad;
    for (Tensor& parameter : parameters()) {
      const double bound = 1 / std::sqrt(parameter.size(-1));
      parameter.copy_(torch::empty(parameter.sizes()).uniform_(-bound, bound, generator));
    }
  }

  // Training starts from the analogues as they are, all equally likely.
  void ClearOutputs() {
    const torch::NoGradGuard no_grad;
    for (Tensor& parameter : output_->parameters()) parameter.zero_();
    for (Tensor& parameter : timing_->parameters()) parameter.zero_();
  }

  // `allowed` is [B, A]. `dropout` draws the masks in training, and is null otherwise.
  Output Forward(absl::Span<const Features* const> batch, const Tensor& allowed,
                 const Share* dropout) {
    const Tensor context = Encode(batch, dropout);
    const Tensor traits =
        Stack(batch, &Features::traits, {Features::kTraitCount, kAnalogueCount}, 1, device_);
    Tensor hidden = (Apply(traits_, traits) + query_(context).t().unsqueeze(2)).relu();
    hidden = Apply(hidden_, hidden).relu();
    const std::vector<Tensor> rows = Apply(output_, hidden).split_with_sizes(kOutputRows);

    // Each knot adds to the one before, so a knot that no truth has trained carries on from it.
    const Tensor stretch = (0.3 * rows[2].cumsum(0)).tanh() + 1;
    const Tensor futures =
        Stack(batch, &Features::futures, {2, kKnotCount, kAnalogueCount}, 2, device_);
    return {
        .chance = (2 * rows[0].squeeze(0) + 1e4 * (allowed - 1)).softmax(1),
        .jitter = 0.03 + 0.4 * (rows[1].squeeze(0) - 1).sigmoid(),
        .stretch = stretch,
        .knots = stretch * futures + Pull(batch, futures, rows[3]) + Push(batch, context, rows[4])};
  }

  torch::Device device() const { return device_; }

 private:
  // Applies a layer along the first dimension of [width, B, A].
  static Tensor Apply(const torch::nn::Linear& layer, const Tensor& input) {
    return torch::addmm(layer->bias.unsqueeze(1), layer->weight, input.flatten(1))
        .view({-1, input.size(1), input.size(2)});
  }

  // What the animal has been doing: [B, kWidth].
  Tensor Encode(absl::Span<const Features* const> batch, const Share* dropout) {
    const Tensor past =
        Stack(batch, &Features::past, {Features::kPastDayCount, Features::kPastWidth}, 1, device_);
    const Tensor present = Stack(batch, &Features::present, {Features::kPresentWidth}, 0, device_);
    Tensor evidence = torch::cat({std::get<0>(lstm_(past))[-1], present}, 1);
    if (dropout != nullptr) {
      const Tensor kept = dropout->Uniform(evidence.sizes(), 0).to(device_) >= kDropout;
      evidence = evidence * kept / (1 - kDropout);
    }
    return context_(evidence).relu();
  }

  // Draws a path towards the places that its analogue really visited: a stopover, or a home range.
  // The pull fades where the gap is long beside the journey, so that a resident stays in place.
  Tensor Pull(absl::Span<const Features* const> batch, const Tensor& futures,
              const Tensor& strength) const {
    const Tensor gaps = Stack(batch, &Features::gaps, {2, 1, kAnalogueCount}, 2, device_);
    const Tensor reach = 2 * Norm(futures) + 0.3;
    return 0.3 * strength.cumsum(0) * (reach / (reach + Norm(gaps))) * gaps;
  }

  // Moves a path along the animal's own headings, on a schedule that the context sets.
  Tensor Push(absl::Span<const Features* const> batch, const Tensor& context,
              const Tensor& strength) {
    constexpr int kCount = Features::kHeadingCount;
    const Tensor headings = Stack(batch, &Features::headings, {kCount, 2}, 0, device_);
    const Tensor timing = 1 + timing_(context).view({-1, 1, kKnotCount, kCount}).cumsum(2);
    const Tensor basis = (timing * headings.transpose(1, 2).unsqueeze(2)).flatten(1, 2);
    return torch::bmm(0.1 * basis, strength.transpose(0, 1))
        .transpose(0, 1)
        .unflatten(0, {2, kKnotCount});
  }

  torch::nn::Linear Linear(const std::string& name, int inputs, int outputs) {
    return register_module(name, torch::nn::Linear(inputs, outputs));
  }

  torch::Device device_;
  torch::nn::LSTM lstm_ = register_module("lstm", torch::nn::LSTM(Features::kPastWidth, kWidth));
  torch::nn::Linear context_ = Linear("context", kWidth + Features::kPresentWidth, kWidth);
  torch::nn::Linear query_ = Linear("query", kWidth, kWidth);
  torch::nn::Linear timing_ = Linear("timing", kWidth, kTimingWidth);
  torch::nn::Linear traits_ = Linear("traits", Features::kTraitCount, kWidth);
  torch::nn::Linear hidden_ = Linear("hidden", kWidth, kWidth);
  torch::nn::Linear output_ = Linear("output", kWidth, kOutputWidth);
};

// Multiplies each path [2, K, B, N] by a random complex number near 1, as sampling does.
Tensor Jitter(const Tensor& paths, const Tensor& spread, const Share& share) {
  const Tensor noise =
      spread * share.Normal({2, spread.size(0), spread.size(1)}, 1).to(paths.device());
  const std::vector<Tensor> axes = paths.unbind(0);
  return (1 + noise[0]) * paths + noise[1] * torch::stack({-axes[1], axes[0]});
}

// How much each forecast counts: [K, B, 1]. The few long flights would drown out the many quiet
// days, so those are given more say. This does not depend on the truth, so the score stays proper.
Tensor Emphasis(const Output& output, const Share& share) {
  const torch::NoGradGuard no_grad;
  const Tensor expected = (Norm(output.knots) * output.chance).sum(2, true);
  return (expected / share.Mean(expected, 1) + 0.03).pow(-0.4);
}

// A loss whose gradient is, on average, that of the mixture's energy score
//   E|X - truth| - E|X - X'| / 2.
// X runs over all analogues by their chances, and X' over a few drawn rivals. Holding the rivals
// fixed halves the second term's gradient, so the division by 2 is dropped.
Tensor EnergyLoss(Layers& layers, absl::Span<const Example* const> batch, const Share& share) {
  std::vector<const Features*> features(batch.size());
  std::ranges::transform(batch, features.begin(), &Example::features);
  const torch::Device device = layers.device();
  const Output output = layers.Forward(
      features, Stack(batch, &Example::allowed, {kAnalogueCount}, 0, device), &share);

  const Tensor drawn = share.Choose(output.chance.detach(), kRivalCount).to(device);
  const Tensor rivals =
      Jitter(output.knots.detach().gather(3, drawn.expand({2, kKnotCount, -1, -1})),
             output.jitter.detach().gather(1, drawn), share);
  const Tensor paths = Jitter(output.knots, output.jitter, share);

  Tensor cost = Norm(paths - Stack(batch, &Example::truth, {2, kKnotCount, 1}, 2, device));
  for (const Tensor& rival : rivals.split(1, 3)) {
    cost = cost.sub(Norm(paths - rival), kSpreadReward / kRivalCount);
  }
  const Tensor weight = Stack(batch, &Example::weight, {kKnotCount, 1}, 1, device);
  cost = (weight * Emphasis(output, share) * cost).sum(0) +
         kEntropyReward * (output.chance + 1e-9).log();
  return (cost * output.chance).sum(1).mean();
}

// Every row of the output, in the order of the members of Advice: [rows, B, A].
Tensor Rows(const Output& output) {
  return torch::cat({output.chance.unsqueeze(0), output.jitter.unsqueeze(0), output.stretch,
                     output.knots.flatten(0, 1)});
}

Output ForwardAll(Layers& layers, absl::Span<const Features> batch) {
  std::vector<const Features*> features;
  features.reserve(batch.size());
  for (const Features& one : batch) features.push_back(&one);
  return layers.Forward(
      features, Stack<Features>(features, &Features::exists, {kAnalogueCount}, 0, layers.device()),
      /*dropout=*/nullptr);
}

// Writes one Advice for each item of the batch.
void AdviseInto(Layers& layers, absl::Span<const Features> batch, Advice* advice) {
  const c10::InferenceMode inference;
  const Tensor rows = Rows(ForwardAll(layers, batch));
  static_assert(sizeof(Advice) == (2 + 3 * kKnotCount) * kAnalogueCount * sizeof(float));
  at::from_blob(advice, {rows.size(1), rows.size(0), rows.size(2)}, torch::kFloat)
      .copy_(rows.transpose(0, 1));
}

}  // namespace

struct Network::State {
  std::string device;
  std::vector<float> weights;
  std::unique_ptr<Layers> layers;  // Torch's forward() is not const, but changes nothing.
};

absl::StatusOr<Learned> Network::Learn(absl::Span<const Example> examples, const Schedule& schedule,
                                       const Seat& seat) {
  return CatchTorchErrors(seat.device, [&] {
    at::Generator generator = at::detail::createCPUGenerator(schedule.seed);
    Layers layers{torch::Device(seat.device)};
    layers.Randomize(generator);
    layers.ClearOutputs();
    std::vector<const Example*> batch(kBatchSize);
    const auto draw = [&](std::mt19937_64& random) {
      for (const Example*& example : batch) example = &examples[random() % examples.size()];
    };
    const auto loss = [&](const Share& share) {
      return EnergyLoss(layers, share.Of(batch), share);
    };
    return Optimize(
        layers,
        {schedule.seed, schedule.step_count, kBatchSize, kLearningRate, kWeightDecay, draw, loss},
        generator, seat);
  });
}

absl::StatusOr<Network> Network::FromWeights(absl::Span<const float> weights,
                                             std::string_view device) {
  if (!std::ranges::all_of(weights, [](float weight) { return std::isfinite(weight); })) {
    return Error(absl::StatusCode::kInternal, "NETWORK_DIVERGED",
                 "The network's weights are not finite. Train again with another seed.");
  }
  return CatchTorchErrors(device, [&]() -> absl::StatusOr<Network> {
    auto state =
        std::make_shared<State>(std::string(device), std::vector(weights.begin(), weights.end()),
                                std::make_unique<Layers>(torch::Device(std::string(device))));
    SetWeights(state->weights, *state->layers);
    state->layers->eval();
    return Network(std::move(state));
  });
}

absl::Span<const float> Network::weights() const { return state_->weights; }

absl::StatusOr<std::vector<Advice>> Network::Advise(absl::Span<const Features> batch) const {
  std::vector<Advice> advice(batch.size());
  ABSL_RETURN_IF_ERROR(BatchLimit::OfProcess().Run(batch.size(), [&](int part_size) {
    return CatchTorchErrors(state_->device, [&] {
      for (size_t first = 0; first < batch.size(); first += part_size) {
        AdviseInto(*state_->layers, batch.subspan(first, part_size), &advice[first]);
      }
      return absl::OkStatus();
    });
  }));
  return advice;
}

absl::StatusOr<std::vector<float>> ProbeNetwork(std::string_view device, int batch_size) {
  return CatchTorchErrors(device, [&]() -> absl::StatusOr<std::vector<float>> {
    at::Generator generator = at::detail::createCPUGenerator(1);
    std::vector<Features> batch(batch_size);
    at::from_blob(batch.data(), {batch_size, sizeof(Features) / sizeof(float)}, torch::kFloat)
        .uniform_(-1, 1, generator);
    for (Features& features : batch) features.exists.fill(1);
    Layers layers{torch::Device(std::string(device))};
    layers.Randomize(generator);

    std::vector<float> results = OutputsAndGradients(Rows(ForwardAll(layers, batch)), layers);

    // Serving runs other kernels than training does, and others again for a lone request.
    layers.eval();
    std::vector<Advice> advice(batch_size + 1);
    AdviseInto(layers, batch, advice.data());
    AdviseInto(layers, {batch.data(), 1}, &advice.back());
    const std::vector<float> served = ToFloats(at::from_blob(
        advice.data(), {batch_size + 1, sizeof(Advice) / sizeof(float)}, torch::kFloat));
    results.insert(results.end(), served.begin(), served.end());
    return results;
  });
}

}  // namespace misa::route

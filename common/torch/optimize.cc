#include "common/torch/optimize.h"

#include <torch/nn/utils/clip_grad.h>
#include <torch/optim/adamw.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/clock.h"

#include "common/device/batch_limit.h"
#include "common/torch/errors.h"
#include "common/torch/networks.h"
#include "common/torch/rank_group.h"

namespace misa {
namespace {

using torch::Tensor;
using torch::optim::AdamWParamState;

// One network's training, between two steps.
class Run {
 public:
  Run(torch::nn::Module& layers, const Optimization& plan, at::Generator& noise, const Seat& seat)
      : parameters_(layers.parameters()),
        plan_(plan),
        seat_(seat),
        noise_(noise),
        random_(plan.seed),
        optimizer_(parameters_, torch::optim::AdamWOptions().weight_decay(plan.weight_decay)) {
    if (seat.start && Fits(*seat.start)) Restore(*seat.start);
  }

  int steps_done() const { return steps_done_; }
  Learned Result() const { return {Flatten(parameters_), last_gradients_}; }

  absl::Status Step() {
    const double decay = (1 + std::cos(std::numbers::pi * steps_done_ / plan_.step_count)) / 2;
    optimizer_.param_groups().front().options().set_lr(plan_.learning_rate * decay);
    plan_.draw_batch(random_);
    ABSL_RETURN_IF_ERROR(BatchLimit::OfProcess().RunTrainingStep(plan_.batch_size, [&](int size) {
      // Ranks must split a batch alike, so one that runs out of memory may not try smaller parts.
      if (seat_.group != nullptr) return AccumulateGradients(size);
      return CatchTorchErrors(seat_.device, [&] { return AccumulateGradients(size); });
    }));
    if (seat_.group != nullptr) SumGradients();
    if (++steps_done_ == plan_.step_count) {
      for (const Tensor& one : parameters_) last_gradients_.push_back(ToFloats(one.grad()));
    }
    torch::nn::utils::clip_grad_norm_(parameters_, 1);
    optimizer_.step();
    return absl::OkStatus();
  }

  void SaveCheckpoint() {
    if (seat_.checkpoint_file.empty() || steps_done_ == 0) return;
    std::vector<Tensor> means;
    std::vector<Tensor> squares;
    for (const Tensor& parameter : parameters_) {
      const auto& state = dynamic_cast<const AdamWParamState&>(*StateOf(parameter));
      means.push_back(state.exp_avg());
      squares.push_back(state.exp_avg_sq());
    }
    std::ostringstream random;
    random << random_;
    const Tensor noise = noise_.get_state();
    WriteCheckpoint(
        seat_.checkpoint_file,
        {steps_done_, plan_.step_count, Flatten(parameters_), Flatten(means), Flatten(squares),
         random.str(), std::string(static_cast<const char*>(noise.data_ptr()), noise.numel())});
  }

 private:
  absl::Status AccumulateGradients(int part_size) {
    optimizer_.zero_grad();
    for (int first = 0; first < plan_.batch_size; first += part_size) {
      const Share share(first, std::min(part_size, plan_.batch_size - first), seat_.group, noise_);
      if (share.size() == 0) {
        return InvalidArgument("TOO_MANY_DEVICES",
                               "A batch is too small for so many of these GPUs. Ask for fewer.");
      }
      (plan_.mean_loss(share) * (1.0 * share.size() / plan_.batch_size)).backward();
    }
    return absl::OkStatus();
  }

  // In one exchange, since the networks are small and each exchange has its delay.
  void SumGradients() {
    std::vector<Tensor> gradients;
    gradients.reserve(parameters_.size());
    for (const Tensor& parameter : parameters_) gradients.push_back(parameter.grad());
    Tensor all = Join(gradients);
    seat_.group->Sum(all);
    Scatter(all, gradients);
  }

  // Another release's may not.
  bool Fits(const OptimizerCheckpoint& checkpoint) const {
    return checkpoint.step_count == plan_.step_count &&
           checkpoint.weights.size() == Flatten(parameters_).size() &&
           std::ssize(checkpoint.noise_generator) == noise_.get_state().numel();
  }

  void Restore(const OptimizerCheckpoint& checkpoint) {
    steps_done_ = checkpoint.steps_done;
    std::vector<Tensor> means;
    std::vector<Tensor> squares;
    for (const Tensor& parameter : parameters_) {
      auto state = std::make_unique<AdamWParamState>();
      state->step(steps_done_);
      state->exp_avg(means.emplace_back(torch::zeros_like(parameter)));
      state->exp_avg_sq(squares.emplace_back(torch::zeros_like(parameter)));
      StateOf(parameter) = std::move(state);
    }
    Scatter(torch::tensor(checkpoint.weights), parameters_);
    Scatter(torch::tensor(checkpoint.mean_gradients), means);
    Scatter(torch::tensor(checkpoint.mean_squares), squares);
    std::istringstream(checkpoint.batch_generator) >> random_;
    const Tensor noise = noise_.get_state();
    checkpoint.noise_generator.copy(static_cast<char*>(noise.data_ptr()), noise.numel());
    noise_.set_state(noise);
  }

  std::unique_ptr<torch::optim::OptimizerParamState>& StateOf(const Tensor& parameter) {
    return optimizer_.state()[parameter.unsafeGetTensorImpl()];
  }

  const std::vector<Tensor> parameters_;
  const Optimization& plan_;
  const Seat& seat_;
  at::Generator& noise_;
  std::mt19937_64 random_;
  torch::optim::AdamW optimizer_;
  int steps_done_ = 0;
  std::vector<std::vector<float>> last_gradients_;
};

}  // namespace

Share::Share(int64_t first, int64_t count, RankGroup* group, at::Generator& generator)
    : first_(first), count_(count), size_(count), group_(group), generator_(&generator) {
  if (group == nullptr) return;
  before_ = count * group->rank() / group->size();
  size_ = count * (group->rank() + 1) / group->size() - before_;
}

// Every rank draws the numbers of all, which keeps their generators in step.
Tensor Share::Uniform(at::IntArrayRef sizes, int dim) const {
  return torch::rand(Widen(sizes, dim), *generator_).narrow(dim, before_, size_);
}

Tensor Share::Normal(at::IntArrayRef sizes, int dim) const {
  return torch::randn(Widen(sizes, dim), *generator_).narrow(dim, before_, size_);
}

// A row takes as many random numbers whatever its chances, so any can stand in for the others'.
Tensor Share::Choose(const Tensor& chances, int count) const {
  return torch::constant_pad_nd(chances.cpu(), {0, 0, before_, count_ - before_ - size_}, 1)
      .multinomial(count, /*replacement=*/true, *generator_)
      .narrow(0, before_, size_);
}

Tensor Share::Mean(const Tensor& values, int dim) const {
  if (group_ == nullptr) return values.detach().mean(dim, true);
  Tensor sum = values.detach().sum(dim, true).contiguous();
  group_->Sum(sum);
  return sum / count_;
}

std::vector<int64_t> Share::Widen(at::IntArrayRef sizes, int dim) const {
  std::vector<int64_t> whole = sizes.vec();
  whole[dim] = count_;
  return whole;
}

absl::StatusOr<Learned> Optimize(torch::nn::Module& layers, const Optimization& plan,
                                 at::Generator& noise, const Seat& seat) {
  Run run(layers, plan, noise, seat);
  absl::Time next_checkpoint = absl::Now() + seat.checkpoint_interval;
  while (run.steps_done() < plan.step_count) {
    if (absl::Status wanted = seat.on_step(run.steps_done()); !wanted.ok()) {
      run.SaveCheckpoint();
      return wanted;
    }
    ABSL_RETURN_IF_ERROR(run.Step());
    if (run.steps_done() == plan.step_count || absl::Now() >= next_checkpoint) {
      run.SaveCheckpoint();
      next_checkpoint = absl::Now() + seat.checkpoint_interval;
    }
  }
  return run.Result();
}

}  // namespace misa

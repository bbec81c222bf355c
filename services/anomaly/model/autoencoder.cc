#include "services/anomaly/model/autoencoder.h"

#include <algorithm>
#include <cmath>

namespace misa::anomaly {
namespace {

constexpr int kWidth = Autoencoder::kWidth;
constexpr int kCodeSize = Autoencoder::kCodeSize;

// One odd day is not a pattern, so its squared error counts only up to this.
constexpr double kMostSquaredError = 25;

float Sigmoid(float x) { return 1 / (1 + std::exp(-x)); }
float Tanh(float x) { return 2 * Sigmoid(2 * x) - 1; }  // Several times as fast as std::tanh.

// Adds the product of a matrix, stored by rows, and `input` to `output`.
template <size_t Columns, size_t Rows>
void AddProduct(const float* matrix, const std::array<float, Columns>& input,
                std::array<float, Rows>& output) {
  for (size_t column = 0; column < Columns; ++column) {
    for (size_t row = 0; row < Rows; ++row) {
      output[row] += matrix[row * Columns + column] * input[column];
    }
  }
}

template <size_t Inputs, size_t Outputs>
struct LinearLayer {
  static constexpr int kWeightCount = (Inputs + 1) * Outputs;

  std::array<float, Outputs> operator()(const std::array<float, Inputs>& input) const {
    std::array<float, Outputs> output;
    std::copy_n(weights + Inputs * Outputs, Outputs, output.begin());
    AddProduct(weights, input, output);
    return output;
  }

  const float* weights;
};

// As torch::nn::LSTM: the gates are input, forget, cell and output, and there are two biases.
template <size_t Inputs>
struct LstmLayer {
  static constexpr int kGateCount = 4 * kWidth;
  static constexpr int kWeightCount = (Inputs + kWidth + 2) * kGateCount;

  void Step(const std::array<float, Inputs>& input) {
    const float* biases = weights + (Inputs + kWidth) * kGateCount;
    std::array<float, kGateCount> gates;
    for (int i = 0; i < kGateCount; ++i) gates[i] = biases[i] + biases[kGateCount + i];
    AddProduct(weights, input, gates);
    AddProduct(weights + Inputs * kGateCount, hidden, gates);
    for (int i = 0; i < kWidth; ++i) {
      cell[i] =
          Sigmoid(gates[kWidth + i]) * cell[i] + Sigmoid(gates[i]) * Tanh(gates[2 * kWidth + i]);
      hidden[i] = Sigmoid(gates[3 * kWidth + i]) * Tanh(cell[i]);
    }
  }

  const float* weights;
  std::array<float, kWidth> hidden = {};
  std::array<float, kWidth> cell = {};
};

using Encoder = LstmLayer<kInputCount>;
using CodeLayer = LinearLayer<kWidth, kCodeSize>;
using Decoder = LstmLayer<kCodeSize + kContextCount>;
using OutputLayer = LinearLayer<kWidth, Autoencoder::kOutputCount>;

}  // namespace

bool Autoencoder::IsSound() const {
  return weights.size() == Encoder::kWeightCount + CodeLayer::kWeightCount + Decoder::kWeightCount +
                               OutputLayer::kWeightCount &&
         std::ranges::all_of(weights, [](float weight) { return std::abs(weight) < 1e3; }) &&
         std::ranges::all_of(means, [](float mean) { return std::abs(mean) < 1e3; }) &&
         std::ranges::all_of(scales, [](float scale) { return scale > 1e-3 && scale < 1e3; });
}

Window Autoencoder::Standardize(Window window) const {
  for (DayInputs& day : window) {
    for (int i = 0; i < kInputCount; ++i) day[i] = (day[i] - means[i]) / scales[i];
  }
  return window;
}

Autoencoder::Outputs Autoencoder::Run(const Window& window) const {
  Encoder encoder{weights.data()};
  const CodeLayer code_layer{encoder.weights + Encoder::kWeightCount};
  Decoder decoder{code_layer.weights + CodeLayer::kWeightCount};
  const OutputLayer output_layer{decoder.weights + Decoder::kWeightCount};

  for (const DayInputs& day : window) encoder.Step(day);
  std::array<float, kCodeSize + kContextCount> input;
  std::ranges::transform(code_layer(encoder.hidden), input.begin(), Tanh);
  Outputs outputs;
  for (int day = 0; day < kWindowDays; ++day) {
    std::copy_n(&window[day][kFeatureCount], kContextCount, &input[kCodeSize]);
    decoder.Step(input);
    outputs[day] = output_layer(decoder.hidden);
  }
  return outputs;
}

Surprise Autoencoder::Judge(const Window& window) const {
  const Window standard = Standardize(window);
  const Outputs outputs = Run(standard);
  Surprise surprise;
  for (int feature = 0; feature < kFeatureCount; ++feature) {
    double worst = -1;
    for (int day = 0; day < kWindowDays; ++day) {
      const double mean = outputs[day][feature];
      const double spread =
          kLeastSpread + std::log1p(std::exp(outputs[day][kFeatureCount + feature]));
      const double miss = (standard[day][feature] - mean) / spread;
      surprise.errors[feature] += std::min(miss * miss, kMostSquaredError) / kWindowDays;
      if (miss * miss <= worst) continue;
      worst = miss * miss;
      surprise.seen[feature] = window[day][feature];
      surprise.expected[feature] = means[feature] + scales[feature] * mean;
    }
    surprise.error += surprise.errors[feature] / static_cast<int>(kFeatureCount);
  }
  return surprise;
}

}  // namespace misa::anomaly

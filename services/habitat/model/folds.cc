#include "services/habitat/model/folds.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include "absl/types/span.h"

namespace misa::habitat {
namespace {

constexpr int kBlocksPerFold = 3;
constexpr int kMostHalvings = 4;

// The weight of each group's used places. Groups are numbered from 0, with no gaps.
std::vector<double> WeighGroups(const Sample& sample, absl::Span<const int> group_of_place) {
  std::vector<double> weights(std::ranges::max(group_of_place) + 1);
  for (size_t i = 0; i < group_of_place.size(); ++i) {
    if (sample.used[i]) weights[group_of_place[i]] += sample.weights[i];
  }
  return weights;
}

int CountUsedGroups(absl::Span<const double> weights) {
  return std::ranges::count_if(weights, [](double weight) { return weight > 0; });
}

// Gives each used group in turn to the lightest fold. The unused ones go to any.
Folds Deal(const Sample& sample, absl::Span<const int> group_of_place, int fold_count,
           uint64_t seed) {
  const std::vector<double> weights = WeighGroups(sample, group_of_place);
  Folds folds{.count = std::min(fold_count, CountUsedGroups(weights))};
  std::mt19937_64 random(seed);
  std::vector<int> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);

  std::vector<double> loads(folds.count);
  std::vector<int> fold_of_group(weights.size());
  for (const int group : order) {
    const int lightest = std::ranges::min_element(loads) - loads.begin();
    fold_of_group[group] = weights[group] > 0 ? lightest : static_cast<int>(random() % folds.count);
    loads[lightest] += weights[group];
  }
  for (const int group : group_of_place) folds.of_place.push_back(fold_of_group[group]);
  return folds;
}

// Bands of latitude, each cut into as many blocks as fit around the Earth there.
std::vector<int> NumberBlocks(absl::Span<const Fix> places, double block_km) {
  const double band_degrees = block_km / geo::kEarthRadiusKm * 180 / std::numbers::pi;
  std::map<std::pair<int, int>, int> numbers;
  std::vector<int> blocks;
  for (const Fix& fix : places) {
    const int band = std::floor(fix.place.latitude / band_degrees);
    const double shrinkage = std::cos((band + 0.5) * block_km / geo::kEarthRadiusKm);
    const int block_count = std::max<int>(1, 360 * shrinkage / band_degrees);
    const int block =
        static_cast<int>((fix.place.longitude + 180) / 360 * block_count) % block_count;
    blocks.push_back(numbers.try_emplace({band, block}, numbers.size()).first->second);
  }
  return blocks;
}

}  // namespace

Folds SplitByAnimal(const Sample& sample, int fold_count, uint64_t seed) {
  return Deal(sample, sample.animals, fold_count, seed);
}

Folds SplitByBlock(const Sample& sample, int fold_count, uint64_t seed) {
  for (int halvings = 0;; ++halvings) {
    const double block_km = std::ldexp(sample.availability_km, -halvings);
    const std::vector<int> blocks = NumberBlocks(sample.places, block_km);
    if (halvings == kMostHalvings ||
        CountUsedGroups(WeighGroups(sample, blocks)) >= kBlocksPerFold * fold_count) {
      Folds folds = Deal(sample, blocks, fold_count, seed);
      folds.block_km = block_km;
      return folds;
    }
  }
}

}  // namespace misa::habitat

#include "services/habitat/learner/trees.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace misa::habitat {
namespace {

// Gauss and Legendre's rule on 0..1. Three points are exact for polynomials up to degree 5.
constexpr std::array<float, 3> kGaussPoints = {0.1127016654, 0.5, 0.8872983346};
constexpr std::array<float, 3> kGaussWeights = {5.0 / 18, 8.0 / 18, 5.0 / 18};
static_assert(kMaxDepth <= 2 * kGaussPoints.size());

using PerDemand = std::array<float, kMaxDepth>;

// The Shapley values of one leaf, for a row that meets the demands whose bits are in `met`.
//
// A demand passes its `share` of the leaf's value while its column is unknown, and all or nothing
// once that is known. In such a product, a factor's Shapley value is its own change times the mean
// of the other factors' product as they all move evenly from unknown to known.
PerDemand ShapleyValues(const Leaf& leaf, uint32_t met) {
  const int count = leaf.demands.size();
  PerDemand changes = {};
  for (int i = 0; i < count; ++i) changes[i] = (met >> i & 1) - leaf.demands[i].share;
  PerDemand values = {};
  for (size_t point = 0; point < kGaussPoints.size(); ++point) {
    PerDemand factors = {};
    float product = leaf.value * kGaussWeights[point];
    for (int i = 0; i < count; ++i) {
      factors[i] = leaf.demands[i].share + changes[i] * kGaussPoints[point];
      product *= factors[i];
    }
    for (int i = 0; i < count; ++i) values[i] += changes[i] * product / factors[i];
  }
  return values;
}

// `met` has ShapleyValues()'s bits for each row. There are few such patterns, so each is worked out
// only once.
void AddLeaf(const Leaf& leaf, absl::Span<const uint32_t> met, size_t width, float* contributions) {
  const int count = leaf.demands.size();
  std::array<uint32_t, kMaxDepth> columns = {};
  for (int i = 0; i < count; ++i) columns[i] = leaf.demands[i].column;
  std::array<PerDemand, 1 << kMaxDepth> values;
  uint32_t wanted = 0;
  for (const uint32_t pattern : met) wanted |= 1U << pattern;
  for (; wanted != 0; wanted &= wanted - 1)
    values[std::countr_zero(wanted)] = ShapleyValues(leaf, std::countr_zero(wanted));
  for (const uint32_t pattern : met) {
    for (int i = 0; i < count; ++i) contributions[columns[i]] += values[pattern][i];
    contributions += width;
  }
}

}  // namespace

bool Trees::AreSound(absl::Span<const Tree> trees, size_t column_count) {
  const auto is_sound = [&](const Leaf& leaf) {
    return leaf.demands.size() <= kMaxDepth &&
           std::ranges::all_of(leaf.demands, [&](const Leaf::Demand& demand) {
             return demand.column < column_count && demand.share > 0 && demand.share <= 1;
           });
  };
  return std::ranges::all_of(trees, [&](const Tree& tree) {
    return !tree.empty() && tree.size() <= kMaxLeafCount && std::ranges::all_of(tree, is_sound);
  });
}

Trees::Trees(std::vector<Tree> trees, size_t column_count)
    : trees_(std::move(trees)), column_count_(column_count) {
  Group blank;
  blank.reach.resize(column_count);
  for (auto& column : blank.reach) {
    for (Reach& reach : column) reach.fill(~0U);
  }
  groups_.assign((trees_.size() + kGroupSize - 1) / kGroupSize, blank);

  for (size_t tree = 0; tree < trees_.size(); ++tree) {
    Group& group = groups_[tree / kGroupSize];
    const size_t lane = tree % kGroupSize;
    for (size_t bit = 0; bit < trees_[tree].size(); ++bit) {
      const Leaf& leaf = trees_[tree][bit];
      group.values[lane][bit] = leaf.value;
      double expected = leaf.value;
      for (const Leaf::Demand& demand : leaf.demands) {
        expected *= demand.share;
        for (int code = 0; code < kCodeCount; ++code) {
          if (!demand.codes.Has(code)) group.reach[demand.column][code][lane] &= ~(1U << bit);
        }
      }
      baseline_ += expected;
    }
  }
}

int64_t Trees::CountBytes() const {
  size_t bytes = groups_.size() * (sizeof(Group) + column_count_ * kCodeCount * sizeof(Reach));
  for (const Tree& tree : trees_) {
    for (const Leaf& leaf : tree) bytes += sizeof leaf + leaf.demands.size() * sizeof(Leaf::Demand);
  }
  return static_cast<int64_t>(bytes);
}

void Trees::AddScores(absl::Span<const uint8_t> codes, absl::Span<float> scores) const {
  for (const Group& group : groups_) {
    const uint8_t* code = codes.data();
    for (float& score : scores) {
      Reach reached;
      reached.fill(~0U);
      for (const auto& column : group.reach) {
        const Reach& allowed = column[*code++];
        for (size_t lane = 0; lane < kGroupSize; ++lane) reached[lane] &= allowed[lane];
      }
      float sum = 0;
      for (size_t lane = 0; lane < kGroupSize; ++lane)
        sum += group.values[lane][std::countr_zero(reached[lane]) % kMaxLeafCount];
      score += sum;
    }
  }
}

void Trees::AddContributions(absl::Span<const uint8_t> codes,
                             absl::Span<float> contributions) const {
  const size_t row_count = codes.size() / column_count_;
  const size_t width = column_count_ + 1;
  std::vector<uint32_t> allowed(codes.size());  // By column and row, for one tree.
  std::vector<uint32_t> met(row_count);
  for (size_t tree = 0; tree < trees_.size(); ++tree) {
    const Group& group = groups_[tree / kGroupSize];
    for (size_t column = 0; column < column_count_; ++column) {
      for (size_t row = 0; row < row_count; ++row) {
        allowed[column * row_count + row] =
            group.reach[column][codes[row * column_count_ + column]][tree % kGroupSize];
      }
    }
    for (size_t bit = 0; bit < trees_[tree].size(); ++bit) {
      const Leaf& leaf = trees_[tree][bit];
      std::ranges::fill(met, 0);
      for (size_t i = 0; i < leaf.demands.size(); ++i) {
        const uint32_t* const leaves = &allowed[leaf.demands[i].column * row_count];
        for (size_t row = 0; row < row_count; ++row) met[row] |= (leaves[row] >> bit & 1) << i;
      }
      AddLeaf(leaf, met, width, contributions.data());
    }
  }
  for (size_t row = 0; row < row_count; ++row)
    contributions[row * width + column_count_] += baseline_;
}

}  // namespace misa::habitat

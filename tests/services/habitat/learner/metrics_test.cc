#include "services/habitat/learner/metrics.h"

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace misa::habitat {
namespace {

using ::testing::DoubleNear;
using ::testing::Optional;

TEST(AucTest, IsTheWeightedShareOfPairsInOrder) {
  std::vector<float> scores;
  std::vector<bool> used;
  std::vector<float> weights;
  for (int i = 0; i < 200; ++i) {
    used.push_back(i % 3 == 0);
    scores.push_back(i * i % 11 + (used.back() ? 2 : 0));
    weights.push_back(1 + i * 37 % 50);
  }
  double wins = 0;
  double total = 0;
  for (size_t a = 0; a < scores.size(); ++a) {
    for (size_t b = 0; b < scores.size(); ++b) {
      if (!used[a] || used[b]) continue;
      total += weights[a] * weights[b];
      wins += weights[a] * weights[b] * ((scores[a] > scores[b]) + (scores[a] >= scores[b])) / 2;
    }
  }
  EXPECT_THAT(Auc(scores, used, weights), Optional(DoubleNear(wins / total, 1e-12)));
}

TEST(MetricsTest, NeedBothSides) {
  for (const auto metric : {Auc, BoyceIndex}) {
    EXPECT_EQ(metric({}, {}, {}), std::nullopt);
    EXPECT_EQ(metric({1, 2}, {true, true}, {1, 1}), std::nullopt);
    EXPECT_EQ(metric({1, 2}, {false, false}, {1, 1}), std::nullopt);
  }
}

TEST(MetricsTest, OneScoreForAllSaysNothing) {
  EXPECT_EQ(Auc({3, 3}, {true, false}, {1, 5}), 0.5);
  EXPECT_EQ(BoyceIndex({3, 3}, {true, false}, {1, 5}), std::nullopt);
}

// Each score from 0 to 1 is both used and available, with the given weights.
std::optional<double> BoyceOf(const std::function<float(float)>& use,
                              const std::function<float(float)>& availability) {
  std::vector<float> scores;
  std::vector<bool> used;
  std::vector<float> weights;
  for (int i = 0; i <= 997; ++i) {
    const float score = i / 997.0f;
    scores.insert(scores.end(), {score, score});
    used.insert(used.end(), {true, false});
    weights.insert(weights.end(), {use(score), availability(score)});
  }
  return BoyceIndex(scores, used, weights);
}

TEST(BoyceIndexTest, FollowsTheRatioOfUseToAvailability) {
  const auto even = [](float) { return 1.0f; };
  const auto rising = [](float score) { return 1 + score; };
  const auto steep = [](float score) { return std::exp(5 * score); };
  const auto hump = [](float score) { return 1 + score * (1 - score); };
  EXPECT_THAT(BoyceOf(rising, even), Optional(DoubleNear(1, 1e-9)));
  EXPECT_THAT(BoyceOf(rising, steep), Optional(DoubleNear(-1, 1e-9)));
  EXPECT_THAT(BoyceOf(hump, even), Optional(DoubleNear(0, 0.02)));
  EXPECT_EQ(BoyceOf(even, even), std::nullopt);
}

TEST(BoyceIndexTest, SkipsEmptyWindowsAndSharesTiedRanks) {
  // The ratios 1, 3, 1, 4 have the ranks 1.5, 3, 1.5, 4. Nothing is available at the score 2.5.
  EXPECT_THAT(BoyceIndex({0, 1, 2, 3, 0, 1, 2, 3, 2.5},
                         {false, false, false, false, true, true, true, true, true},
                         {1, 1, 1, 1, 1, 3, 1, 4, 9}),
              Optional(DoubleNear(3 / std::sqrt(4.5 * 5), 1e-9)));
}

}  // namespace
}  // namespace misa::habitat

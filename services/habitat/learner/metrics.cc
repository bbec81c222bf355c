#include "services/habitat/learner/metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/log/absl_check.h"

namespace misa::habitat {
namespace {

constexpr int kWindowStepCount = 100;
constexpr double kWindowShare = 0.1;

// The weight of each side at one score.
struct Tally {
  float score = 0;
  double used = 0;
  double available = 0;
};

// By ascending score.
std::vector<Tally> TallyScores(absl::Span<const float> scores, const std::vector<bool>& used,
                               absl::Span<const float> weights) {
  ABSL_CHECK(used.size() == scores.size() && weights.size() == scores.size());
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t place) { return scores[place]; });
  std::vector<Tally> tallies;
  for (const size_t place : order) {
    if (tallies.empty() || tallies.back().score != scores[place])
      tallies.push_back({.score = scores[place]});
    (used[place] ? tallies.back().used : tallies.back().available) += weights[place];
  }
  return tallies;
}

// Leaves out windows where nothing is available, and those that repeat the ratio before them.
std::vector<double> RatiosOfUse(const std::vector<Tally>& tallies) {
  const double lowest = tallies.front().score;
  const double highest = tallies.back().score;
  const double width = kWindowShare * (highest - lowest);
  std::vector<double> ratios;
  for (int step = 0; step <= kWindowStepCount; ++step) {
    const double along = static_cast<double>(step) / kWindowStepCount;
    const double from = std::lerp(lowest, highest - width, along);
    const double to = std::lerp(lowest + width, highest, along);
    Tally window;
    for (auto tally = std::ranges::lower_bound(tallies, from, {}, &Tally::score);
         tally != tallies.end() && tally->score <= to; ++tally) {
      window.used += tally->used;
      window.available += tally->available;
    }
    if (window.available == 0) continue;
    const double ratio = window.used / window.available;
    if (ratios.empty() || ratio != ratios.back()) ratios.push_back(ratio);
  }
  return ratios;
}

// Spearman's correlation of values with their positions. Ties share their mean rank.
double RankTrend(const std::vector<double>& values) {
  const double middle = (values.size() - 1) / 2.0;
  double product = 0;
  double rank_squares = 0;
  double position_squares = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double below = std::ranges::count_if(values, [&](double v) { return v < values[i]; });
    const double rank = below + (std::ranges::count(values, values[i]) - 1) / 2.0 - middle;
    const double position = i - middle;
    product += rank * position;
    rank_squares += rank * rank;
    position_squares += position * position;
  }
  return product / std::sqrt(rank_squares * position_squares);
}

}  // namespace

std::optional<double> Auc(absl::Span<const float> scores, const std::vector<bool>& used,
                          absl::Span<const float> weights) {
  Tally below;
  double wins = 0;
  for (const Tally& tally : TallyScores(scores, used, weights)) {
    wins += tally.used * (below.available + tally.available / 2);
    below.used += tally.used;
    below.available += tally.available;
  }
  if (below.used == 0 || below.available == 0) return std::nullopt;
  return wins / (below.used * below.available);
}

std::optional<double> BoyceIndex(absl::Span<const float> scores, const std::vector<bool>& used,
                                 absl::Span<const float> weights) {
  if (scores.empty()) return std::nullopt;
  const std::vector<double> ratios = RatiosOfUse(TallyScores(scores, used, weights));
  if (ratios.size() < 2) return std::nullopt;
  return RankTrend(ratios);
}

}  // namespace misa::habitat

#include "services/route/model/gaussian_mixture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace misa::route {
namespace {

constexpr int kMostParts = 3;
constexpr int kLeastPointsPerPart = 8;
constexpr int kIterationCount = 5;

// A part must raise the log-likelihood by this much for each logarithm of the point count. It has
// six parameters, so this is the Bayesian information criterion.
constexpr double kPartPenalty = 3;

// How much of a point belongs to each part.
using Shares = std::array<double, kMostParts>;

struct Fit {
  std::vector<Gaussian> parts;
  double merit = -std::numeric_limits<double>::infinity();
};

double SquaredDistance(geo::Offset a, geo::Offset b) {
  const double east = a.east_km - b.east_km;
  const double north = a.north_km - b.north_km;
  return east * east + north * north;
}

geo::Offset Median(absl::Span<const geo::Offset> points) {
  std::vector copy(points.begin(), points.end());
  const auto median = [&](double geo::Offset::* axis) {
    std::ranges::nth_element(copy, copy.begin() + copy.size() / 2, {}, axis);
    return copy[copy.size() / 2].*axis;
  };
  return {median(&geo::Offset::east_km), median(&geo::Offset::north_km)};
}

// Expectation maximisation.
class Fitter {
 public:
  Fitter(absl::Span<const geo::Offset> points, double least_deviation_km)
      : points_(points.begin(), points.end()),
        core_(Median(points)),
        least_variance_(least_deviation_km * least_deviation_km),
        shares_(points.size()) {
    std::ranges::sort(points_, {}, [&](geo::Offset p) { return SquaredDistance(p, core_); });
  }

  Fit Run(int part_count) {
    // Forecasts have a dense core and a long tail, so the parts start as rings around the core,
    // each with half of the points that are left.
    for (int i = 0; i < points_.size(); ++i) {
      const int ring = std::log2(points_.size() / (points_.size() - i - 0.5));
      shares_[i] = {};
      shares_[i][std::min(ring, part_count - 1)] = 1;
    }
    Fit fit{.parts = std::vector<Gaussian>(part_count)};
    for (int round = 0; round < (part_count == 1 ? 1 : kIterationCount); ++round) {
      for (int part = 0; part < part_count; ++part) fit.parts[part] = Estimate(part);
      fit.merit = Assign(fit.parts) - kPartPenalty * part_count * std::log(points_.size());
    }
    return fit;
  }

 private:
  Gaussian Estimate(int part) const {
    Gaussian g;
    double count = 1e-9;
    for (int i = 0; i < points_.size(); ++i) {
      count += shares_[i][part];
      g.mean.east_km += shares_[i][part] * points_[i].east_km;
      g.mean.north_km += shares_[i][part] * points_[i].north_km;
    }
    g.weight = count / points_.size();
    g.mean = {g.mean.east_km / count, g.mean.north_km / count};
    for (int i = 0; i < points_.size(); ++i) {
      const double east = points_[i].east_km - g.mean.east_km;
      const double north = points_[i].north_km - g.mean.north_km;
      g.east_east += shares_[i][part] / count * east * east;
      g.east_north += shares_[i][part] / count * east * north;
      g.north_north += shares_[i][part] / count * north * north;
    }
    // A few points that happen to coincide, or to lie in a line, must not make a needle.
    const double caution = g.east_east + g.north_north + 0.05 * SquaredDistance(g.mean, core_);
    const double extra = least_variance_ + 0.5 * caution / (count + 1);
    g.east_east += extra;
    g.north_north += extra;
    return g;
  }

  // Shares out the points, and returns their log-likelihood up to a constant.
  double Assign(absl::Span<const Gaussian> parts) {
    for (int part = 0; part < parts.size(); ++part) {
      const Gaussian& g = parts[part];
      const double determinant = g.Determinant();
      const double peak = g.weight / std::sqrt(determinant);
      for (int i = 0; i < points_.size(); ++i) {
        const double east = points_[i].east_km - g.mean.east_km;
        const double north = points_[i].north_km - g.mean.north_km;
        const double form = g.north_north * east * east - 2 * g.east_north * east * north +
                            g.east_east * north * north;
        shares_[i][part] = peak * std::exp(-std::min(0.5 * form / determinant, 200.0));
      }
    }
    double log_likelihood = 0;
    for (Shares& shares : shares_) {
      const double density = std::reduce(shares.begin(), shares.end());
      for (double& share : shares) share /= density;
      log_likelihood += std::log(density);
    }
    return log_likelihood;
  }

  std::vector<geo::Offset> points_;  // From the core outwards.
  geo::Offset core_;
  double least_variance_;
  std::vector<Shares> shares_;
};

}  // namespace

std::vector<Gaussian> FitGaussianMixture(absl::Span<const geo::Offset> points,
                                         double least_deviation_km) {
  Fitter fitter(points, least_deviation_km);
  Fit best = fitter.Run(1);
  const int most_parts = std::min<int>(kMostParts, points.size() / kLeastPointsPerPart);
  for (int part_count = 2; part_count <= most_parts; ++part_count) {
    if (Fit fit = fitter.Run(part_count); fit.merit > best.merit) best = std::move(fit);
  }
  return std::move(best.parts);
}

}  // namespace misa::route

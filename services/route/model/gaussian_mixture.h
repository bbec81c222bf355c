// Fits a few Gaussians to points in a plane.

#ifndef MISA_SERVICES_ROUTE_MODEL_GAUSSIAN_MIXTURE_H_
#define MISA_SERVICES_ROUTE_MODEL_GAUSSIAN_MIXTURE_H_

#include <vector>

#include "absl/types/span.h"

#include "common/geo/sphere.h"

namespace misa::route {

struct Gaussian {
  double weight = 0;
  geo::Offset mean;
  // The covariance, in square kilometres.
  double east_east = 0;
  double east_north = 0;
  double north_north = 0;

  double Determinant() const { return east_east * north_north - east_north * east_north; }
};

// Returns one to three Gaussians, whose weights sum to 1: as many as the points justify. None is
// narrower than `least_deviation_km`, which must be positive. There must be at least one point.
std::vector<Gaussian> FitGaussianMixture(absl::Span<const geo::Offset> points,
                                         double least_deviation_km);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_GAUSSIAN_MIXTURE_H_

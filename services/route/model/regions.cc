#include "services/route/model/regions.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <numbers>

#include "services/route/model/gaussian_mixture.h"

namespace misa::route {
namespace {

using std::numbers::pi;

// No tag is more exact than this.
constexpr double kLeastDeviationKm = 0.01;

// Keeps an ellipse within a hemisphere, where its inside is beyond doubt.
constexpr double kLongestAxisKm = 9000;

// Converts between places and the plane in which an ellipse is the unit disc.
class Disc {
 public:
  explicit Disc(const Ellipse& ellipse)
      : frame_(ellipse.center),
        major_km_(ellipse.semi_major_km),
        minor_km_(ellipse.semi_minor_km),
        axis_(std::polar(1.0, (90 - ellipse.bearing_degrees) * pi / 180)) {}

  std::complex<double> FromPlace(geo::Vector place) const {
    const auto [east_km, north_km] = frame_.Project(place);
    const std::complex<double> along = std::complex(east_km, north_km) * std::conj(axis_);
    return {along.real() / major_km_, along.imag() / minor_km_};
  }

  geo::Vector ToPlace(std::complex<double> point) const {
    const std::complex offset =
        axis_ * std::complex(point.real() * major_km_, point.imag() * minor_km_);
    return frame_.Unproject({offset.real(), offset.imag()});
  }

 private:
  geo::LocalFrame frame_;
  double major_km_;
  double minor_km_;
  std::complex<double> axis_;
};

// The ellipse of one standard deviation, carried from `frame` into the frame of its own centre.
Ellipse UnitEllipse(const Gaussian& g, const geo::LocalFrame& frame) {
  const double half_difference = (g.east_east - g.north_north) / 2;
  const double major_variance =
      (g.east_east + g.north_north) / 2 + std::hypot(half_difference, g.east_north);
  const double angle = std::atan2(g.east_north, half_difference) / 2;
  const geo::Vector center = frame.Unproject(g.mean);
  const geo::Offset axis = geo::LocalFrame(center).Project(
      frame.Unproject({g.mean.east_km + std::cos(angle), g.mean.north_km + std::sin(angle)}));
  return {
      .center = geo::ToLatLng(center),
      .semi_major_km = std::sqrt(major_variance),
      .semi_minor_km = std::sqrt(g.Determinant() / major_variance),
      .bearing_degrees = std::fmod(std::atan2(axis.east_km, axis.north_km) * 180 / pi + 360, 180)};
}

// The radius of each part, in standard deviations, in the smallest region that holds `level`.
//
// That region is bounded by one density. Cut at that density, a part leaves out a mass in
// proportion to its size, or all of its mass if its peak is lower.
std::vector<double> Radii(absl::Span<const Gaussian> parts, double level) {
  const auto size = [](const Gaussian& g) { return std::sqrt(g.Determinant()); };
  double density = 0;
  for (int round = 0; round < parts.size(); ++round) {
    double mass_left_out = 1 - level;
    double size_of_cut_parts = 0;
    for (const Gaussian& g : parts) {
      if (density * size(g) < g.weight) {
        size_of_cut_parts += size(g);
      } else {
        mass_left_out -= g.weight;
      }
    }
    density = mass_left_out / size_of_cut_parts;
  }
  std::vector<double> radii;
  radii.reserve(parts.size());
  for (const Gaussian& g : parts) {
    radii.push_back(std::sqrt(2 * std::max(0.0, std::log(g.weight / (density * size(g))))));
  }
  return radii;
}

// Points spread evenly over the unit disc, like the seeds of a sunflower.
const auto& DiscPoints() {
  static const auto points = [] {
    std::array<std::complex<double>, 200> spiral;
    for (int i = 0; i < spiral.size(); ++i) {
      spiral[i] = std::polar(std::sqrt((i + 0.5) / spiral.size()), 2 * pi * std::numbers::phi * i);
    }
    return spiral;
  }();
  return points;
}

// The share of `ellipse` that none of `others` covers.
double UncoveredShare(const Ellipse& ellipse, absl::Span<const Ellipse> others) {
  const Disc disc(ellipse);
  std::vector points(DiscPoints().begin(), DiscPoints().end());
  for (const Ellipse& other : others) {
    // Where two ellipses overlap, the map from one disc to the other is nearly affine.
    const Disc other_disc(other);
    const std::complex origin = other_disc.FromPlace(disc.ToPlace({0, 0}));
    const std::complex x = other_disc.FromPlace(disc.ToPlace({1, 0})) - origin;
    const std::complex y = other_disc.FromPlace(disc.ToPlace({0, 1})) - origin;
    std::erase_if(points,
                  [&](auto p) { return std::norm(origin + p.real() * x + p.imag() * y) <= 1; });
  }
  return static_cast<double>(points.size()) / DiscPoints().size();
}

}  // namespace

PerLevel<Region> FitRegions(absl::Span<const geo::Vector> samples,
                            const DayCalibration& calibration) {
  geo::Vector sum;
  for (const geo::Vector& sample : samples) sum = sum + sample;
  const geo::LocalFrame frame(geo::Length(sum) > 0 ? (1 / geo::Length(sum)) * sum : samples[0]);
  std::vector<geo::Offset> points;
  points.reserve(samples.size());
  for (const geo::Vector& sample : samples) points.push_back(frame.Project(sample));

  const double ignorance_km = calibration.typical_error_km / (samples.size() * samples.size());
  const std::vector<Gaussian> parts =
      FitGaussianMixture(points, std::max(kLeastDeviationKm, ignorance_km));

  PerLevel<Region> regions;
  PerLevel<std::vector<double>> radii;
  for (int level = 0; level < regions.size(); ++level) {
    regions[level].level = kRegionLevels[level];
    radii[level] = Radii(parts, kRegionLevels[level]);
  }
  for (int part = 0; part < parts.size(); ++part) {
    const Ellipse unit = UnitEllipse(parts[part], frame);
    double radius = 0;  // Never shrinks, so that the regions nest whatever the calibration.
    for (int level = 0; level < regions.size(); ++level) {
      radius = std::max(radius, calibration.stretch[level] * radii[level][part]);
      if (radius == 0) continue;
      regions[level].parts.push_back(
          {unit.center, std::min(kLongestAxisKm, radius * unit.semi_major_km),
           std::min(kLongestAxisKm, radius * unit.semi_minor_km), unit.bearing_degrees});
    }
  }
  return regions;
}

double StretchToReach(const Region& region, geo::Vector place) {
  double least = std::numeric_limits<double>::infinity();
  for (const Ellipse& part : region.parts) {
    least = std::min(least, std::abs(Disc(part).FromPlace(place)));
  }
  return least;
}

double AreaKm2(const Region& region) {
  const auto area_km2 = [](const Ellipse& ellipse) {
    // Exact for a circle on the sphere, and for any small ellipse.
    const auto chord_km = [](double arc_km) {
      return 2 * geo::kEarthRadiusKm * std::sin(arc_km / (2 * geo::kEarthRadiusKm));
    };
    return pi * chord_km(ellipse.semi_major_km) * chord_km(ellipse.semi_minor_km);
  };
  std::vector<Ellipse> parts = region.parts;
  std::ranges::sort(parts, std::greater(), area_km2);
  double total_km2 = 0;
  for (int i = 0; i < parts.size(); ++i) {
    total_km2 += area_km2(parts[i]) * UncoveredShare(parts[i], absl::MakeSpan(parts).first(i));
  }
  return total_km2;
}

}  // namespace misa::route

#include "common/geo/sphere.h"

#include <numbers>

namespace misa::geo {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// Below this sine of an angle, rounding hides its direction.
constexpr double kTinySine = 1e-15;

Vector EastAt(Vector place) {
  const Vector east = Cross({0, 0, 1}, place);
  const double length = Length(east);
  return length < kTinySine ? Vector{0, 1, 0} : (1 / length) * east;
}

}  // namespace

Vector ToVector(LatLng place) {
  const double latitude = place.latitude * kRadiansPerDegree;
  const double longitude = place.longitude * kRadiansPerDegree;
  return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
          std::sin(latitude)};
}

LatLng ToLatLng(Vector direction) {
  const auto [x, y, z] = direction;
  return {std::atan2(z, std::sqrt(x * x + y * y)) / kRadiansPerDegree,
          std::atan2(y, x) / kRadiansPerDegree};
}

double DistanceKm(Vector a, Vector b) {
  return kEarthRadiusKm * std::atan2(Length(Cross(a, b)), Dot(a, b));
}

double DistanceKm(LatLng a, LatLng b) { return DistanceKm(ToVector(a), ToVector(b)); }

Vector Interpolate(Vector from, Vector to, double fraction) {
  const LocalFrame frame(from);
  const Offset whole = frame.Project(to);
  return frame.Unproject({fraction * whole.east_km, fraction * whole.north_km});
}

LocalFrame::LocalFrame(Vector center)
    : center_(center), east_(EastAt(center)), north_(Cross(center, east_)) {}

Offset LocalFrame::Project(Vector place) const {
  const double east = Dot(place, east_);
  const double north = Dot(place, north_);
  const double sine = std::sqrt(east * east + north * north);
  const double distance_km = kEarthRadiusKm * std::atan2(sine, Dot(place, center_));
  if (sine < kTinySine) return {0, distance_km};  // The centre, or its antipode.
  return {distance_km * east / sine, distance_km * north / sine};
}

Vector LocalFrame::Unproject(Offset offset) const {
  const auto [east_km, north_km] = offset;
  const double distance_km = std::sqrt(east_km * east_km + north_km * north_km);
  if (distance_km == 0) return center_;
  const double angle = distance_km / kEarthRadiusKm;
  const Vector heading = (1 / distance_km) * (east_km * east_ + north_km * north_);
  return std::cos(angle) * center_ + std::sin(angle) * heading;
}

}  // namespace misa::geo

#include "common/geo/area.h"

#include <algorithm>
#include <numbers>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/geo/arcs.h"

namespace misa::geo {
namespace {

// Less than a quarter of a great circle, so that a polygon lies within one hemisphere.
constexpr double kMaxPolygonRadiusKm = 9000;

absl::Status InvalidArea(std::string_view message) {
  return InvalidArgument("INVALID_AREA", message);
}

absl::Status InvalidPlace() {
  return InvalidArea("An area needs latitudes in [-90, 90] and longitudes in [-180, 180].");
}

int CountCrossings(absl::Span<const Vector> ring, Vector from, Vector to) {
  int count = 0;
  for (size_t i = 1; i < ring.size(); ++i) count += Crosses({from, to}, {ring[i - 1], ring[i]});
  return count;
}

}  // namespace

Area::Area(Vector center, double radius_km, std::vector<Vector> ring)
    : center_(center), radius_km_(radius_km), ring_(std::move(ring)) {}

absl::StatusOr<Area> Area::Circle(LatLng center, double radius_km) {
  if (!IsValid(center)) return InvalidPlace();
  if (!std::isfinite(radius_km) || radius_km <= 0) {
    return InvalidArea("A circle needs a radius above 0 km.");
  }
  return Area(ToVector(center), radius_km, {});
}

absl::StatusOr<Area> Area::Polygon(absl::Span<const LatLng> ring) {
  if (ring.size() > 1 && ring.front() == ring.back()) ring.remove_suffix(1);
  if (ring.size() < 3 || ring.size() > kMaxVertexCount) {
    return InvalidArea(absl::StrCat("A polygon needs from 3 to ", kMaxVertexCount, " vertices."));
  }
  if (!std::ranges::all_of(ring, IsValid)) return InvalidPlace();

  std::vector<Vector> vertices;
  Vector sum;
  for (const LatLng place : ring) sum = sum + vertices.emplace_back(ToVector(place));
  const Vector center = ToVector(ToLatLng(sum));
  double radius_km = 0;
  for (const Vector& vertex : vertices) radius_km = std::max(radius_km, DistanceKm(center, vertex));
  if (radius_km > kMaxPolygonRadiusKm) {
    return InvalidArea(absl::StrCat("A polygon's vertices must be within ", kMaxPolygonRadiusKm,
                                    " km of its middle. Split it."));
  }
  vertices.push_back(vertices.front());
  return Area(center, radius_km, std::move(vertices));
}

bool Area::Contains(Vector place) const {
  if (DistanceKm(center_, place) > radius_km_) return false;
  if (ring_.empty()) return true;
  // An arc to a place outside crosses the edge an odd number of times if it starts inside.
  constexpr double kQuarterCircleKm = kEarthRadiusKm * std::numbers::pi / 2;
  const Vector outside =
      LocalFrame(center_).Unproject({0.6 * kQuarterCircleKm, 0.8 * kQuarterCircleKm});
  return CountCrossings(ring_, place, outside) % 2 == 1;
}

bool Area::Touches(Vector from, Vector to) const {
  if (DistanceToArcKm(center_, {from, to}) > radius_km_) return false;
  return ring_.empty() || CountCrossings(ring_, from, to) > 0 || Contains(from);
}

}  // namespace misa::geo

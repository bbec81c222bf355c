#include "common/geo/region.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"

namespace misa::geo {
namespace {

// An arc of this length strays under 2 m from the straight edge that it stands for.
constexpr double kMaxArcDegrees = 0.08;
// Bounds the memory that an outline of few but long edges takes.
constexpr size_t kMaxArcCount = 10 * Region::kMaxVertexCount;
// Less than a quarter of a great circle, so that there is a place that is surely outside.
constexpr double kMaxPartRadiusKm = 9000;
// The edge is inside, or rounding would open a crack between two polygons that share one.
constexpr double kEdgeWidthKm = 1e-6;

absl::Status InvalidOutline(std::string_view message) {
  return InvalidArgument("INVALID_AREA", message);
}

void AppendEdge(LatLng from, LatLng to, std::vector<Arc>& arcs) {
  Vector last = ToVector(from);
  for (const LatLng place : WalkStraightEdge(from, to, kMaxArcDegrees)) {
    const Vector next = ToVector(place);
    arcs.push_back({std::exchange(last, next), next});
  }
}

absl::Status AppendLine(const Line& line, std::vector<Arc>& arcs) {
  if (line.empty() || !std::ranges::all_of(line, IsValid)) {
    return InvalidOutline("An area needs latitudes in [-90, 90] and longitudes in [-180, 180].");
  }
  if (line.size() == 1) AppendEdge(line[0], line[0], arcs);
  for (size_t i = 1; i < line.size(); ++i) {
    AppendEdge(line[i - 1], line[i], arcs);
    if (arcs.size() > kMaxArcCount) return InvalidOutline("The outline is too long. Split it.");
  }
  return absl::OkStatus();
}

// Appends the polygon's edges to `edges`, and gives an index of them alone.
absl::StatusOr<ArcIndex> AppendPolygon(const Outline::Polygon& rings, std::vector<Arc>& edges) {
  if (rings.empty()) return InvalidOutline("A polygon needs a ring.");
  const auto start = std::ssize(edges);
  for (Line ring : rings) {
    if (!ring.empty() && ring.front() != ring.back()) ring.push_back(ring.front());
    if (ring.size() < 4) return InvalidOutline("A polygon's ring needs at least 3 corners.");
    ABSL_RETURN_IF_ERROR(AppendLine(ring, edges));
  }
  ArcIndex polygon({edges.begin() + start, edges.end()});
  if (polygon.bounds().radius_km <= kMaxPartRadiusKm) return polygon;
  return InvalidOutline(
      absl::StrCat("A polygon must lie within ", kMaxPartRadiusKm, " km of its middle. Split it."));
}

// An arc to a place outside crosses the edges an odd number of times if it starts inside.
bool IsInside(Vector place, const ArcIndex& polygon) {
  const auto& [center, radius_km] = polygon.bounds();
  if (DistanceKm(center, place) > radius_km) return false;
  const double beyond_km = radius_km + 1;
  const Arc way_out{place, LocalFrame(center).Unproject({0.6 * beyond_km, 0.8 * beyond_km})};
  bool inside = false;
  polygon.ForEachNear(way_out, 0, [&](const Arc& edge) { inside ^= Crosses(way_out, edge); });
  return inside;
}

// Collects the fractions of an arc at which it meets circles on the sphere.
class Cuts {
 public:
  explicit Cuts(const Arc& arc)
      : from_(arc.from),
        ahead_(Cross(Cross(arc.from, arc.to - arc.from), arc.from)),
        angle_(DistanceKm(arc.from, arc.to) / kEarthRadiusKm) {}

  // The circle is all places p with Dot(p, axis) == height, for an axis of length 1.
  void AddCircle(Vector axis, double height) {
    // At the angle t along the arc, Dot(p, axis) is a cos t + b sin t.
    const double a = Dot(from_, axis);
    const double b = Dot(ahead_, axis) / Length(ahead_);
    const double spread = std::acos(height / std::hypot(a, b));  // NaN if they do not meet.
    for (const double t : {std::atan2(b, a) - spread, std::atan2(b, a) + spread}) {
      const double fraction = std::remainder(t, 2 * std::numbers::pi) / angle_;
      if (fraction > 0 && fraction < 1) fractions_.push_back(fraction);
    }
  }

  // The rim of a buffer around an edge is made of two circles beside it and one around each end.
  void AddRim(const Arc& edge, double buffer_km) {
    const double reach = buffer_km / kEarthRadiusKm;
    const Vector normal = Cross(edge.from, edge.to - edge.from);
    if (const double length = Length(normal); length > 0) {
      AddCircle((1 / length) * normal, std::sin(reach));
      if (reach > 0) AddCircle((1 / length) * normal, -std::sin(reach));
    }
    if (reach == 0) return;
    AddCircle(edge.from, std::cos(reach));
    AddCircle(edge.to, std::cos(reach));
  }

  // Rising, from 0 to 1.
  std::vector<double> Finish() && {
    std::ranges::sort(fractions_);
    fractions_.erase(std::ranges::unique(fractions_).begin(), fractions_.end());
    return std::move(fractions_);
  }

 private:
  Vector from_;
  Vector ahead_;  // The arc's direction at `from_`.
  double angle_;
  std::vector<double> fractions_ = {0, 1};
};

}  // namespace

size_t Outline::CountVertices() const {
  size_t count = 0;
  for (const Polygon& polygon : polygons) {
    for (const Line& ring : polygon) count += ring.size();
  }
  for (const Line& line : lines) count += line.size();
  return count;
}

Region::Region(std::vector<ArcIndex> polygons, ArcIndex edges, double buffer_km)
    : polygons_(std::move(polygons)), edges_(std::move(edges)), buffer_km_(buffer_km) {}

absl::StatusOr<Region> Region::Create(const Outline& outline) {
  if (std::isnan(outline.buffer_km) || outline.buffer_km < 0 || outline.buffer_km > kMaxBufferKm) {
    return InvalidOutline(absl::StrCat("A buffer must be from 0 to ", kMaxBufferKm, " km."));
  }
  if (!outline.lines.empty() && outline.buffer_km == 0) {
    return InvalidOutline("Lines and points have no inside. Give them a buffer.");
  }
  if (outline.CountVertices() > kMaxVertexCount) {
    return InvalidOutline(absl::StrCat("An area can have at most ", kMaxVertexCount,
                                       " vertices. Simplify or split it."));
  }
  std::vector<Arc> edges;
  std::vector<ArcIndex> polygons;
  for (const Outline::Polygon& rings : outline.polygons) {
    ABSL_ASSIGN_OR_RETURN(ArcIndex polygon, AppendPolygon(rings, edges));
    polygons.push_back(std::move(polygon));
  }
  for (const Line& line : outline.lines) ABSL_RETURN_IF_ERROR(AppendLine(line, edges));
  if (edges.empty()) return InvalidOutline("An area needs a polygon, a line or a point.");
  return Region(std::move(polygons), ArcIndex(std::move(edges)), outline.buffer_km);
}

bool Region::Contains(Vector place) const {
  const auto [center, radius_km] = bounds();
  if (DistanceKm(center, place) > radius_km) return false;
  const auto holds_place = [&](const ArcIndex& polygon) { return IsInside(place, polygon); };
  if (std::ranges::any_of(polygons_, holds_place)) return true;
  const double reach_km = std::max(buffer_km_, kEdgeWidthKm);
  bool is_near = false;
  edges_.ForEachNear({place, place}, reach_km, [&](const Arc& edge) {
    is_near = is_near || DistanceToArcKm(place, edge) <= reach_km;
  });
  return is_near;
}

std::vector<Region::Stretch> Region::Overlaps(Vector from, Vector to) const {
  const Arc arc{from, to};
  const auto [center, radius_km] = bounds();
  if (DistanceToArcKm(center, arc) > radius_km) return {};
  // Between two cuts the arc is all inside or all outside, so one place tells which.
  Cuts cuts(arc);
  edges_.ForEachNear(arc, buffer_km_, [&](const Arc& edge) { cuts.AddRim(edge, buffer_km_); });
  const std::vector<double> fractions = std::move(cuts).Finish();
  std::vector<Stretch> stretches;
  for (size_t i = 1; i < fractions.size(); ++i) {
    const Stretch part{fractions[i - 1], fractions[i]};
    if (!Contains(Interpolate(from, to, (part.start + part.end) / 2))) continue;
    if (stretches.empty() || stretches.back().end != part.start) stretches.push_back(part);
    stretches.back().end = part.end;
  }
  return stretches;
}

}  // namespace misa::geo

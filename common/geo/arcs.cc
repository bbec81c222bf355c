#include "common/geo/arcs.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"

namespace misa::geo {
namespace {

constexpr size_t kArcsPerLeaf = 8;
constexpr double kRoundingKm = 1e-6;

ArcIndex::Circle CircleAround(absl::Span<const Arc> arcs) {
  // Weighting by length keeps a finely drawn coast from pulling the centre to itself.
  Vector sum;
  for (const auto& [from, to] : arcs) sum = sum + (Length(to - from) + 1e-12) * (from + to);
  const Vector center = ToVector(ToLatLng(sum));
  double radius_km = 0;
  for (const auto& [from, to] : arcs) {
    radius_km = std::max({radius_km, DistanceKm(center, from), DistanceKm(center, to)});
  }
  // An arc can leave a circle that is more than a hemisphere, though both its ends are inside.
  constexpr double kHalfCircleKm = kEarthRadiusKm * std::numbers::pi;
  return {center, radius_km < kHalfCircleKm / 2 ? radius_km + kRoundingKm : kHalfCircleKm};
}

}  // namespace

double DistanceToArcKm(Vector place, const Arc& arc) {
  const auto& [from, to] = arc;
  const Vector normal = Cross(from, to - from);  // The difference keeps a short arc's precision.
  const bool is_abreast = Dot(Cross(from, place), normal) > 0 && Dot(Cross(place, to), normal) > 0;
  if (!is_abreast) return std::min(DistanceKm(place, from), DistanceKm(place, to));
  return kEarthRadiusKm * std::atan2(std::abs(Dot(place, normal)), Length(Cross(place, normal)));
}

bool Crosses(const Arc& first, const Arc& second) {
  const auto& [a, b] = first;
  const auto& [c, d] = second;
  const Vector ab = Cross(a, b - a);
  const bool c_side = Dot(ab, c) > 0;
  if (c_side == (Dot(ab, d) > 0)) return false;
  // The last condition tells the crossing from its antipode.
  const Vector cd = Cross(c, d - c);
  return (Dot(cd, a) > 0) != (Dot(cd, b) > 0) && (Dot(cd, b) > 0) == c_side;
}

struct ArcIndex::Node {
  bool is_leaf() const { return arcs.size() <= kArcsPerLeaf; }
  Node left() const { return {2 * number + 1, arcs.first(arcs.size() / 2)}; }
  Node right() const { return {2 * number + 2, arcs.subspan(arcs.size() / 2)}; }

  size_t number = 0;
  absl::Span<const Arc> arcs;
};

ArcIndex::ArcIndex(std::vector<Arc> arcs) : arcs_(std::move(arcs)) {
  for (std::vector<Node> pending = {{0, arcs_}}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (node.number >= circles_.size()) circles_.resize(node.number + 1);
    circles_[node.number] = CircleAround(node.arcs);
    if (!node.is_leaf()) pending.insert(pending.end(), {node.left(), node.right()});
  }
}

void ArcIndex::ForEachNear(const Arc& probe, double distance_km,
                           absl::FunctionRef<void(const Arc&)> visit) const {
  for (absl::InlinedVector<Node, 32> pending = {{0, arcs_}}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    const Circle& circle = circles_[node.number];
    if (DistanceToArcKm(circle.center, probe) > circle.radius_km + distance_km) continue;
    if (node.is_leaf()) {
      std::ranges::for_each(node.arcs, visit);
    } else {
      pending.push_back(node.right());
      pending.push_back(node.left());
    }
  }
}

}  // namespace misa::geo

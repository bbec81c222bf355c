// Great-circle arcs, and an index that finds those near another.

#ifndef MISA_COMMON_GEO_ARCS_H_
#define MISA_COMMON_GEO_ARCS_H_

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"

#include "common/geo/sphere.h"

namespace misa::geo {

// The shorter way between two places. They may be the same, but not antipodes.
struct Arc {
  Vector from;
  Vector to;
};

// The distance from `place` to the nearest point of an arc.
double DistanceToArcKm(Vector place, const Arc& arc);

// A point exactly on the other arc's great circle counts as on its negative side, so an arc through
// a ring's vertex crosses just one of the two edges that meet there.
bool Crosses(const Arc& first, const Arc& second);

// A tree of circles around runs of arcs. A search takes about logarithmic time if arcs that follow
// each other lie close together, as those of an outline do. Immutable.
class ArcIndex {
 public:
  struct Circle {
    Vector center;
    double radius_km = 0;
  };

  // There must be at least one arc.
  explicit ArcIndex(std::vector<Arc> arcs);

  // Holds all the arcs.
  const Circle& bounds() const { return circles_.front(); }

  // The place, among those that the index was made of, of an arc that ForEachNear() gave.
  size_t PlaceOf(const Arc& arc) const { return &arc - arcs_.data(); }

  // Visits in order every arc within `distance_km` of `probe`, and some that are a little further.
  void ForEachNear(const Arc& probe, double distance_km,
                   absl::FunctionRef<void(const Arc&)> visit) const;

 private:
  // A run of arcs, and its place in `circles_`.
  struct Node;

  std::vector<Arc> arcs_;
  std::vector<Circle> circles_;  // Node n has the children 2n + 1 and 2n + 2.
};

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_ARCS_H_

#ifndef MISA_COMMON_GEO_REGION_H_
#define MISA_COMMON_GEO_REGION_H_

#include <cstddef>
#include <vector>

#include "common/base/status.h"
#include "common/geo/arcs.h"
#include "common/geo/map_shapes.h"
#include "common/geo/sphere.h"

namespace misa::geo {

// Shapes as a GIS draws them: edges are straight in longitude and latitude. An edge takes the
// shorter way round the Earth, unless it runs from -180 to 180 along a parallel.
struct Outline {
  using Polygon = std::vector<Line>;  // The outer ring, then the holes. Each may run either way.

  size_t CountVertices() const;
  bool operator==(const Outline&) const = default;

  std::vector<Polygon> polygons;  // They may overlap.
  std::vector<Line> lines;        // A line of one place is a point.
  double buffer_km = 0;           // How far the region reaches beyond all of these.
};

// The part of the Earth that an outline marks. It may cover a pole or cross the date line. Unlike
// an Area it has parts, holes and a buffer, and an index that suits fine outlines. Immutable.
class Region {
 public:
  static constexpr size_t kMaxVertexCount = 100'000;
  static constexpr double kMaxBufferKm = 1000;

  // Part of an arc, in fractions of its length.
  struct Stretch {
    double start = 0;
    double end = 0;
  };

  // Fails with the reason INVALID_AREA. Each polygon must be within 9,000 km of its middle.
  static absl::StatusOr<Region> Create(const Outline& outline);

  // Holds the whole region.
  ArcIndex::Circle bounds() const {
    return {edges_.bounds().center, edges_.bounds().radius_km + buffer_km_};
  }

  bool Contains(Vector place) const;

  // The parts of the shorter great-circle arc between two places that are inside, in order.
  std::vector<Stretch> Overlaps(Vector from, Vector to) const;
  bool Touches(Vector from, Vector to) const { return !Overlaps(from, to).empty(); }

 private:
  Region(std::vector<ArcIndex> polygons, ArcIndex edges, double buffer_km);

  std::vector<ArcIndex> polygons_;  // The edges of all the rings of each.
  ArcIndex edges_;                  // Of all polygons and lines.
  double buffer_km_;
};

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_REGION_H_

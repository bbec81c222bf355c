// A feature's shape as files hold it: flat, and cut at the date line.

#ifndef MISA_COMMON_FEATURES_GEOMETRY_H_
#define MISA_COMMON_FEATURES_GEOMETRY_H_

#include <string>
#include <vector>

#include "common/geo/map_shapes.h"
#include "misa/v1/features.pb.h"

namespace misa::features {

struct Geometry {
  // The numbers are those of well-known binary.
  enum class Kind { kPoint = 1, kMultiLineString = 5, kMultiPolygon = 6 };

  // A point is exact. Other shapes are rounded to a millionth of a degree.
  static Geometry Of(const v1::Feature& feature);

  Kind kind = Kind::kPoint;
  // The one place of a point, the lines, or each polygon's closed, counterclockwise ring.
  std::vector<geo::Line> parts;
};

// OGC's well-known text, and its well-known binary in little-endian order.
std::string ToWkt(const Geometry& geometry);
std::string ToWkb(const Geometry& geometry);

}  // namespace misa::features

#endif  // MISA_COMMON_FEATURES_GEOMETRY_H_

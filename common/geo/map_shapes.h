// Shapes for maps that draw longitude and latitude as a flat rectangle.

#ifndef MISA_COMMON_GEO_MAP_SHAPES_H_
#define MISA_COMMON_GEO_MAP_SHAPES_H_

#include <vector>

#include "common/geo/sphere.h"

namespace misa::geo {

// Places in order. Each step takes the shorter way round the Earth.
using Line = std::vector<LatLng>;

// A closed, counterclockwise ring around an ellipse in the LocalFrame of its centre. The bearing is
// that of the major axis, clockwise from north. Axes are cut to keep it within a hemisphere.
Line EllipseOutline(LatLng center, double semi_major_km, double semi_minor_km,
                    double bearing_degrees, int vertex_count);

// Places at most `max_step_degrees` apart on an edge that is straight on such a map, from after
// `from` up to `to`. It takes the shorter way, unless it runs from -180 to 180 along a parallel.
Line WalkStraightEdge(LatLng from, LatLng to, double max_step_degrees);

// Parts of which none crosses the date line.
std::vector<Line> CutLineAtDateLine(const Line& line);

// The same for a closed, counterclockwise ring. One around a pole is closed along the map's edge.
std::vector<Line> CutRingAtDateLine(const Line& ring);

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_MAP_SHAPES_H_

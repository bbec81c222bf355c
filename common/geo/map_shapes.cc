#include "common/geo/map_shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace misa::geo {
namespace {

constexpr double kMaxSemiAxisKm = 10'000;

// Lets longitudes run past 180 in either direction, so that no step jumps.
Line Unwrap(Line line) {
  for (size_t i = 1; i < line.size(); ++i) {
    line[i].longitude -= 360 * std::round((line[i].longitude - line[i - 1].longitude) / 360);
  }
  return line;
}

LatLng Crossing(LatLng from, LatLng to, double longitude) {
  const double fraction = (longitude - from.longitude) / (to.longitude - from.longitude);
  return {std::lerp(from.latitude, to.latitude, fraction), longitude};
}

// What is left of a closed ring on the map's side of the edge at longitude 180 or -180.
Line Clip(const Line& ring, double edge) {
  const auto inside = [&](LatLng place) { return place.longitude / edge < 1; };
  Line clipped;
  for (size_t i = 1; i < ring.size(); ++i) {
    if (inside(ring[i - 1]) != inside(ring[i])) {
      clipped.push_back(Crossing(ring[i - 1], ring[i], edge));
    }
    if (inside(ring[i])) clipped.push_back(ring[i]);
  }
  if (!clipped.empty()) clipped.push_back(clipped.front());
  return clipped;
}

// A ring around a pole crosses the date line once, so it is one band from edge to edge.
Line PolarCap(const Line& ring, double pole_latitude) {
  std::vector<Line> parts = CutLineAtDateLine(ring);
  std::ranges::rotate(parts, parts.begin() + 1);
  Line cap;
  for (const Line& part : parts) cap.insert(cap.end(), part.begin(), part.end());
  cap.push_back({pole_latitude, cap.back().longitude});
  cap.push_back({pole_latitude, cap.front().longitude});
  cap.push_back(cap.front());
  return cap;
}

}  // namespace

Line EllipseOutline(LatLng center, double semi_major_km, double semi_minor_km,
                    double bearing_degrees, int vertex_count) {
  const LocalFrame frame(center);
  const double bearing = bearing_degrees * std::numbers::pi / 180;
  Line ring;
  for (int i = 0; i < vertex_count; ++i) {
    const double angle = 2 * std::numbers::pi * i / vertex_count;
    const double along = std::min(semi_major_km, kMaxSemiAxisKm) * std::cos(angle);
    const double left = std::min(semi_minor_km, kMaxSemiAxisKm) * std::sin(angle);
    ring.push_back(
        ToLatLng(frame.Unproject({along * std::sin(bearing) - left * std::cos(bearing),
                                  along * std::cos(bearing) + left * std::sin(bearing)})));
  }
  ring.push_back(ring.front());
  return ring;
}

Line WalkStraightEdge(LatLng from, LatLng to, double max_step_degrees) {
  const double north = to.latitude - from.latitude;
  double east = to.longitude - from.longitude;
  if (std::abs(east) != 360 || north != 0) east = std::remainder(east, 360);
  const int count = 1 + static_cast<int>(std::hypot(north, east) / max_step_degrees);
  Line places;
  for (int i = 1; i < count; ++i) {
    const double part = static_cast<double>(i) / count;
    places.push_back(
        {from.latitude + part * north, std::remainder(from.longitude + part * east, 360)});
  }
  places.push_back(to);
  return places;
}

std::vector<Line> CutLineAtDateLine(const Line& line) {
  std::vector<Line> parts(1);
  for (const LatLng place : line) {
    const LatLng last = parts.back().empty() ? place : parts.back().back();
    if (std::abs(place.longitude - last.longitude) > 180) {
      const double edge = std::copysign(180.0, last.longitude);
      const LatLng beyond{place.latitude, place.longitude + 2 * edge};
      const LatLng crossing =
          beyond.longitude == last.longitude ? last : Crossing(last, beyond, edge);
      parts.back().push_back(crossing);
      parts.push_back({{crossing.latitude, -edge}});
    }
    parts.back().push_back(place);
  }
  return parts;
}

std::vector<Line> CutRingAtDateLine(const Line& ring) {
  const Line unwrapped = Unwrap(ring);
  // Counterclockwise is eastward around the north pole, and westward around the south pole.
  const double turn = unwrapped.back().longitude - unwrapped.front().longitude;
  if (std::abs(turn) > 180) return {PolarCap(ring, std::copysign(90.0, turn))};

  std::vector<Line> parts;
  for (const double shift : {0, -360, 360}) {
    Line shifted = unwrapped;
    for (LatLng& place : shifted) place.longitude += shift;
    if (Line part = Clip(Clip(shifted, 180), -180); !part.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace misa::geo

// Finds the shapes of a world map that hold a place or come near it.

#ifndef MISA_SERVICES_STORY_PLACES_OUTLINES_H_
#define MISA_SERVICES_STORY_PLACES_OUTLINES_H_

#include <vector>

#include "common/geo/sphere.h"

namespace misa::story {

// Its last place repeats the first. Its edges are straight in latitude and longitude.
using Ring = std::vector<geo::LatLng>;

// Shapes as a flat map has them: cut at the date line, and closed along the map's top or bottom if
// they hold a pole. Those cuts do not count as outlines. Unlike a geo::Region, a shape may be as
// large as an ocean. Const calls are thread-safe.
class Outlines {
 public:
  // How one shape lies about a place.
  struct Contact {
    int shape = 0;
    bool holds = false;            // The place is inside it.
    bool outline_is_near = false;  // So places close by are on the other side.
  };

  // A shape is what lies inside an odd number of its rings.
  void Add(int shape, const std::vector<Ring>& rings);

  // The shapes that hold `place` or come within `radius_km` of it, by number.
  std::vector<Contact> Find(geo::LatLng place, double radius_km) const;

 private:
  struct Edge {
    float from_latitude;
    float from_longitude;
    float to_latitude;
    float to_longitude;
    int shape;
  };

  static constexpr int kBandsPerDegree = 4;
  static int BandOf(double latitude);

  void AddEdge(int shape, geo::LatLng from, geo::LatLng to);
  std::vector<int> Holding(geo::LatLng place) const;
  std::vector<int> Near(geo::LatLng place, double radius_km) const;

  // The edges that touch each band of latitude.
  std::vector<std::vector<Edge>> bands_{180 * kBandsPerDegree};
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_PLACES_OUTLINES_H_

// Geometry on a spherical Earth. The poles, the date line and the prime meridian are ordinary
// places. The sphere is within 0.6% of the WGS84 ellipsoid in any distance.

#ifndef MISA_COMMON_GEO_SPHERE_H_
#define MISA_COMMON_GEO_SPHERE_H_

#include <cmath>

namespace misa::geo {

inline constexpr double kEarthRadiusKm = 6371.0088;

// A WGS84 place in degrees.
struct LatLng {
  double latitude = 0;
  double longitude = 0;

  bool operator==(const LatLng&) const = default;
};

// Whether latitude is in [-90, 90] and longitude in [-180, 180]. False for NaN.
inline bool IsValid(LatLng place) {
  return std::abs(place.latitude) <= 90 && std::abs(place.longitude) <= 180;
}

// An Earth-centred vector. A place is one of length 1.
struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(double k, Vector v) { return {k * v.x, k * v.y, k * v.z}; }
inline double Dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double Length(Vector v) { return std::sqrt(Dot(v, v)); }
inline Vector Cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vector ToVector(LatLng place);

// `direction` may have any length but zero.
LatLng ToLatLng(Vector direction);

// Great-circle distance, accurate from millimetres to antipodes.
double DistanceKm(Vector a, Vector b);
double DistanceKm(LatLng a, LatLng b);

// The place `fraction` of the way along the great circle from `from` to `to`.
Vector Interpolate(Vector from, Vector to, double fraction);

// A displacement in a LocalFrame.
struct Offset {
  double east_km = 0;
  double north_km = 0;
};

// The azimuthal equidistant projection around a place: distances and bearings from the centre are
// true everywhere on Earth. At a pole, east is the direction of longitude 90.
class LocalFrame {
 public:
  explicit LocalFrame(Vector center);
  explicit LocalFrame(LatLng center) : LocalFrame(ToVector(center)) {}

  Offset Project(Vector place) const;
  Vector Unproject(Offset offset) const;

 private:
  Vector center_;
  Vector east_;
  Vector north_;
};

}  // namespace misa::geo

#endif  // MISA_COMMON_GEO_SPHERE_H_

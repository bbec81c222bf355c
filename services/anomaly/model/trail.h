// An animal's track at one place a day.

#ifndef MISA_SERVICES_ANOMALY_MODEL_TRAIL_H_
#define MISA_SERVICES_ANOMALY_MODEL_TRAIL_H_

#include <cmath>
#include <cstdint>
#include <vector>

#include "absl/time/time.h"

#include "common/geo/sphere.h"
#include "common/track/track.h"

namespace misa {

// For common/base/archive.h.
void Transfer(auto& archive, geo::Vector& vector) { archive(vector.x, vector.y, vector.z); }
void Transfer(auto& archive, Fix& fix) {
  archive(fix.time, fix.place.latitude, fix.place.longitude, fix.error_m);
}

namespace anomaly {

inline constexpr double kDaysPerYear = 365.2425;
inline constexpr absl::Duration kDay = absl::Hours(24);

// UTC days since the Unix epoch.
int DayOf(absl::Time time);

// How far apart two days are in the calendar, whatever their years: 0 to 183.
inline double DaysApartInYear(double a, double b) {
  return std::abs(std::remainder(a - b, kDaysPerYear));
}

// A place to about half a metre, or by default an unknown one.
struct Point {
  static Point Of(geo::Vector place) {
    return {static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)};
  }
  geo::Vector vector() const { return {x, y, z}; }
  bool is_known() const { return x != 0 || y != 0 || z != 0; }

  friend void Transfer(auto& archive, Point& point) { archive(point.x, point.y, point.z); }

  float x = 0;
  float y = 0;
  float z = 0;
};

// Straight through the Earth: cheap, and within 1% of the distance up to 3,000 km.
inline double ChordKm(Point a, Point b) {
  return geo::kEarthRadiusKm * geo::Length(a.vector() - b.vector());
}

class Trail {
 public:
  // `day` is after the last one. A short gap is bridged in a straight line, and so is a longer one
  // whose ends are within `site_km` of each other.
  void Extend(int day, Point place, double site_km);

  void KeepLast(int day_count);

  // Unknown on any day outside the trail.
  Point At(int64_t day) const {
    const int64_t index = day - first_day_;
    return index >= 0 && index < std::ssize(places_) ? places_[index] : Point{};
  }

  int64_t first_day() const { return first_day_; }
  int64_t end_day() const { return first_day_ + std::ssize(places_); }  // One past the last.

  // To the line that the animal followed before `end_day`. Infinite if there is none.
  double DistanceKm(Point place, int64_t end_day) const;

  friend void Transfer(auto& archive, Trail& trail) { archive(trail.first_day_, trail.places_); }

 private:
  int32_t first_day_ = 0;
  std::vector<Point> places_;
};

}  // namespace anomaly
}  // namespace misa

#endif  // MISA_SERVICES_ANOMALY_MODEL_TRAIL_H_

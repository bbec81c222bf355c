// Irregular fixes, read as a place at any time.

#ifndef MISA_SERVICES_ROUTE_MODEL_TIMELINE_H_
#define MISA_SERVICES_ROUTE_MODEL_TIMELINE_H_

#include <cmath>
#include <complex>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/geo/sphere.h"
#include "common/track/track.h"

namespace misa::route {

inline constexpr double kDaysPerYear = 365.2425;

// Kilometres east (real) and north (imaginary). Multiplying by a complex number turns and scales.
using Displacement = std::complex<float>;

// Several times as fast as std::abs(), which guards against overflows that cannot happen here.
inline float Length(Displacement d) { return std::sqrt(d.real() * d.real() + d.imag() * d.imag()); }

inline Displacement Project(const geo::LocalFrame& frame, geo::Vector place) {
  const geo::Offset offset = frame.Project(place);
  return Displacement(offset.east_km, offset.north_km);
}

// Keeps the direction and takes the logarithm of the length, as one animal's days span metres to
// hundreds of kilometres. Lengths under `unit_km` stay nearly linear.
inline Displacement Squash(Displacement d, float unit_km) {
  const float length = Length(d);
  return length > 0 ? d * (std::log(1 + length / unit_km) / length) : d;
}

// A fix in the form that arithmetic wants.
struct Point {
  double day = 0;  // Since the Unix epoch.
  geo::Vector place;
};

// At least one point, in increasing time.
using Timeline = absl::Span<const Point>;

std::vector<Point> ToPoints(absl::Span<const Fix> fixes);

// Drops points that follow the one before by much less than kFixSpacing.
std::vector<Point> Thin(Timeline timeline);

struct Estimate {
  geo::Vector place;
  float doubt_days = 0;  // The time to the nearest fix; infinite outside the timeline.
  float gap_days = 0;    // The time between the fixes on either side; 0 at a fix.
};

// Interpolates between fixes. Outside the timeline the place is that of its nearer end.
Estimate EstimateAt(Timeline timeline, double day);

// Whether a fix is near enough to `estimate` to judge a forecast for `horizon_days` ahead.
bool IsTruth(const Estimate& estimate, int horizon_days);

// Whether the end of `history` lies on `track`, even if the two were thinned differently.
bool LiesOn(Timeline history, Timeline track);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_TIMELINE_H_

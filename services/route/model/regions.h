// The regions in which an animal is likely to be on one day.

#ifndef MISA_SERVICES_ROUTE_MODEL_REGIONS_H_
#define MISA_SERVICES_ROUTE_MODEL_REGIONS_H_

#include <array>
#include <vector>

#include "absl/types/span.h"

#include "common/geo/sphere.h"
#include "services/route/model/query.h"

namespace misa::route {

// The chance that each of a day's regions holds the animal.
inline constexpr std::array kRegionLevels = {0.5, 0.8, 0.95};

template <typename T>
using PerLevel = std::array<T, kRegionLevels.size()>;

// An ellipse in the LocalFrame of its centre.
struct Ellipse {
  geo::LatLng center;
  double semi_major_km = 0;
  double semi_minor_km = 0;
  double bearing_degrees = 0;  // Of the major axis, clockwise from north, in [0, 180).
};

// The union of up to three ellipses, so that "it stays or it leaves" is drawn as separate parts.
struct Region {
  double level = 0;  // One of kRegionLevels.
  std::vector<Ellipse> parts;
  double area_km2 = 0;  // Set by Summarize() alone, since scoring has no need of it.
};

// How one day's regions must be corrected, as measured on held-out animals.
struct DayCalibration {
  PerLevel<double> stretch = {1, 1, 1};  // Multiplies the axes of each level's ellipses.
  double typical_error_km = 0;           // Stands in for the spread of too few samples.
};

// Element d is for day d + 1.
using Calibration = std::array<DayCalibration, kMaxHorizonDays>;

// Fits nested regions to at least one sampled place.
PerLevel<Region> FitRegions(absl::Span<const geo::Vector> samples,
                            const DayCalibration& calibration);

// The factor by which the region's axes must grow to reach `place`: at most 1 if it is inside.
double StretchToReach(const Region& region, geo::Vector place);

// The area of the union, within about 2% where parts overlap.
double AreaKm2(const Region& region);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_REGIONS_H_

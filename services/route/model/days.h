// A track as one record a day, in which days can be compared and followed forwards.

#ifndef MISA_SERVICES_ROUTE_MODEL_DAYS_H_
#define MISA_SERVICES_ROUTE_MODEL_DAYS_H_

#include <array>
#include <complex>
#include <vector>

#include "common/geo/sphere.h"
#include "services/route/model/timeline.h"

namespace misa::route {

// The sizes that are typical of a study, so that one set of settings suits elk and storks.
struct Scales {
  float step_km = 1;        // The mean displacement in a day.
  float range_km = 1;       // The mean displacement in a week.
  float max_gap_days = 10;  // A longer silence breaks a track; a shorter one is interpolated.

  // The unit for Squash().
  float unit_km() const { return step_km / 3; }
};

Scales MeasureScales(absl::Span<const Timeline> timelines);

// Where an animal was at one moment, and how it had been moving.
struct Day {
  geo::Vector place;
  std::complex<float> season;  // The time of year, on the unit circle.
  // Squashed displacements over the last 3 hours (at a daily rate), 1 day and 3 days.
  std::array<Displacement, 3> movement;
  float doubt_days = 0;       // Of `place`.
  float past_doubt_days = 0;  // Of the place a day earlier.
  float age_days = 0;         // The time from here to the end of the track.
  int days_left = 0;          // So many of the records after this one are the days that followed.
};

// Describes the moment `day`, which must be within the timeline.
Day DescribeDay(Timeline timeline, double day, const Scales& scales);

// Describes `last_day` and up to `max_count` - 1 moments before it, 24 hours apart, oldest first.
// Those in long gaps are left out.
std::vector<Day> DescribeDays(Timeline timeline, double last_day, int max_count,
                              const Scales& scales);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_DAYS_H_

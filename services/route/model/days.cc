#include "services/route/model/days.h"

#include <algorithm>
#include <numbers>

namespace misa::route {
namespace {

// Keeps the scales of a study of dead or stationary tags above zero.
constexpr float kSmallestScaleKm = 0.01;

// Doubt beyond this is all the same: nothing is known.
constexpr float kMostDoubtDays = 10;

float MedianIntervalDays(absl::Span<const Timeline> timelines) {
  std::vector<float> intervals;
  for (const Timeline timeline : timelines) {
    for (size_t i = 1; i < timeline.size(); ++i) {
      intervals.push_back(timeline[i].day - timeline[i - 1].day);
    }
  }
  if (intervals.empty()) return 0;
  const auto middle = intervals.begin() + intervals.size() / 2;
  std::ranges::nth_element(intervals, middle);
  return *middle;
}

float MeanDisplacementKm(absl::Span<const Timeline> timelines, int days, float max_gap_days) {
  double sum_km = 0;
  int count = 0;
  for (const Timeline timeline : timelines) {
    double next_day = timeline.front().day;
    for (const Point& point : timeline) {
      if (point.day < next_day) continue;  // At most one a day, so that busy tags count no more.
      next_day = point.day + 1;
      const Estimate later = EstimateAt(timeline, point.day + days);
      if (later.gap_days > max_gap_days) continue;
      sum_km += geo::DistanceKm(point.place, later.place);
      ++count;
    }
  }
  return std::max<float>(kSmallestScaleKm, sum_km / std::max(count, 1));
}

Day Describe(Timeline timeline, double day, const Estimate& now, const Scales& scales) {
  const geo::LocalFrame frame(now.place);
  const auto movement = [&](const Estimate& earlier, float factor) {
    return Squash(-factor * Project(frame, earlier.place), scales.unit_km());
  };
  const Estimate yesterday = EstimateAt(timeline, day - 1);
  const float year_angle = 2 * std::numbers::pi * std::fmod(day / kDaysPerYear, 1);
  return {.place = now.place,
          .season = std::polar(1.0f, year_angle),
          .movement = {movement(EstimateAt(timeline, day - 1.0 / 8), 8), movement(yesterday, 1),
                       movement(EstimateAt(timeline, day - 3), 1)},
          .doubt_days = std::min(now.doubt_days, kMostDoubtDays),
          .past_doubt_days = std::min(yesterday.doubt_days, kMostDoubtDays),
          .age_days = static_cast<float>(timeline.back().day - day)};
}

}  // namespace

Scales MeasureScales(absl::Span<const Timeline> timelines) {
  Scales scales;
  scales.max_gap_days = std::clamp(3 * MedianIntervalDays(timelines), 10.0f, 120.0f);
  scales.step_km = MeanDisplacementKm(timelines, 1, scales.max_gap_days);
  scales.range_km = std::max(scales.step_km, MeanDisplacementKm(timelines, 7, scales.max_gap_days));
  return scales;
}

Day DescribeDay(Timeline timeline, double day, const Scales& scales) {
  return Describe(timeline, day, EstimateAt(timeline, day), scales);
}

std::vector<Day> DescribeDays(Timeline timeline, double last_day, int max_count,
                              const Scales& scales) {
  std::vector<Day> days;
  int days_left = 0;
  for (int age = 0; age < max_count && last_day - age > timeline.front().day - 1; ++age) {
    const Estimate estimate = EstimateAt(timeline, last_day - age);
    if (estimate.gap_days > scales.max_gap_days) {
      days_left = 0;
      continue;
    }
    days.push_back(Describe(timeline, last_day - age, estimate, scales));
    days.back().days_left = days_left++;
  }
  std::ranges::reverse(days);
  return days;
}

}  // namespace misa::route

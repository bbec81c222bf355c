#include "services/anomaly/model/days.h"

#include <algorithm>
#include <numbers>

namespace misa::anomaly {
namespace {

constexpr double kLeastKm = 0.05;  // Keeps GPS error out of the logarithms.
constexpr double kLongestWindowGapDays = 10;
constexpr double kOwnRangeKept = 0.97;  // Each day, for a memory of about a month.

// Training may see thinned tracks, so more fixes than this in a day must look alike.
constexpr uint32_t kFullDayFixCount = 8;

constexpr absl::Duration kLongestSteadyingSpan = absl::Hours(60);

}  // namespace

double FeatureToKm(double feature) { return std::max(0.0, std::exp(feature) - kLeastKm); }

bool DayLog::Observe(const Fix& fix, double site_km) {
  const bool is_first = last_fixes_.empty();
  const geo::Vector place = SteadyPlace(fix);
  if (!is_first) {
    range_km_ = std::max(range_km_, geo::DistanceKm(place_, place));
    ++fix_count_;
    if (DayOf(fix.time) == day()) return false;
    Describe(fix.time, place, site_km);
  }
  time_ = fix.time;
  place_ = place;
  range_km_ = 0;
  fix_count_ = 0;
  return true;
}

std::optional<Window> DayLog::window() const {
  if (inputs_.size() != kWindowDays) return std::nullopt;
  Window window;
  std::ranges::copy(inputs_, window.begin());
  return window;
}

// The most central of the last three fixes, so that one bad fix moves nothing.
geo::Vector DayLog::SteadyPlace(const Fix& fix) {
  last_fixes_.push_back(fix);
  if (last_fixes_.size() > 3) last_fixes_.erase(last_fixes_.begin());
  const geo::Vector c = geo::ToVector(fix.place);
  if (last_fixes_.size() != 3 || fix.time - last_fixes_[0].time > kLongestSteadyingSpan) return c;
  const geo::Vector a = geo::ToVector(last_fixes_[0].place);
  const geo::Vector b = geo::ToVector(last_fixes_[1].place);
  // It is the corner opposite the longest side.
  const double ab = geo::Length(a - b);
  const double ac = geo::Length(a - c);
  const double bc = geo::Length(b - c);
  if (ab >= std::max(ac, bc)) return c;
  return ac >= bc ? b : a;
}

void DayLog::Describe(absl::Time time, geo::Vector place, double site_km) {
  const double days = std::max(1.0, absl::FDivDuration(time - time_, kDay));
  km_per_day_ = geo::DistanceKm(place_, place) / days;
  const geo::Vector last_heading = heading_;
  heading_ = (1 / (geo::Length(place - place_) + 1e-12)) * (place - place_);
  if (days > kLongestWindowGapDays) {
    inputs_.clear();
    return;
  }

  const geo::Offset step = geo::LocalFrame(place_).Project(place);
  const double shrink = std::tanh(km_per_day_ / site_km) / (km_per_day_ * days + 1e-9);
  const double range = std::log(range_km_ / days + kLeastKm);
  const double date = 2 * std::numbers::pi * DayOf(time) / kDaysPerYear;
  const std::array<double, kInputCount> inputs = {
      std::log(km_per_day_ + kLeastKm),
      range,
      geo::Dot(heading_, last_heading),
      range - own_range_.value().value_or(range),
      shrink * step.east_km,
      shrink * step.north_km,
      std::sin(date),
      std::cos(date),
      std::log(days),
      std::log(std::clamp(fix_count_, 1U, kFullDayFixCount))};
  own_range_.Add(range, kOwnRangeKept);
  if (inputs_.size() >= kWindowDays) inputs_.erase(inputs_.begin());
  std::ranges::copy(inputs, inputs_.emplace_back().begin());
}

}  // namespace misa::anomaly

#include "services/anomaly/model/tag.h"

#include <algorithm>
#include <cmath>

namespace misa::anomaly {
namespace {

// A sprint, or an error that the fix does not own up to, is not a jump.
constexpr double kJumpSlackKm = 5;
constexpr int kFixesToBelieveJump = 3;

// One outage must not excuse the next, so a gap can raise the usual one only by this factor.
constexpr double kMostGapGrowth = 3;

double Kept(double hours, double half_life_days) { return std::exp2(-hours / 24 / half_life_days); }

std::optional<Jump> JumpBetween(const TagNorms& norms, const Fix& from, const Fix& to) {
  const Jump step{geo::DistanceKm(from.place, to.place), absl::ToDoubleHours(to.time - from.time)};
  const double error_km = std::hypot(std::hypot(from.error_m, to.error_m), norms.error_m) / 1000;
  const double reach_km = norms.max_speed_kmh * step.hours + kJumpSlackKm + 3 * error_km;
  return step.km > reach_km ? std::optional(step) : std::nullopt;
}

}  // namespace

void FadingMean::Add(double value, double kept) {
  sum_ = kept * sum_ + value;
  weight_ = kept * weight_ + 1;
}

std::optional<double> FadingMean::value() const {
  return weight_ >= 1 ? std::optional(sum_ / weight_) : std::nullopt;
}

void SensorMeans::Add(const TagReadings& readings, double kept) {
  const auto add = [&](FadingMean& mean, std::optional<float> value) {
    if (value && std::isfinite(*value)) mean.Add(*value, kept);
  };
  add(activity, readings.activity);
  add(temperature_celsius, readings.temperature_celsius);
  add(battery_volts, readings.battery_volts);
}

std::optional<Jump> Tag::Observe(const TagNorms& norms, const Fix& fix,
                                 const TagReadings& readings) {
  const double hours = absl::ToDoubleHours(fix.time - last_time_.value_or(fix.time));
  signals_mortality_ = readings.mortality.value_or(signals_mortality_);
  usual_.Add(readings, Kept(hours, 15));
  recent_.Add(readings, Kept(hours, 0.25));

  const double error_m = fix.error_m > 0 ? fix.error_m : norms.error_m;
  const bool is_first = !last_time_;
  last_time_ = fix.time;
  if (is_first) {
    error_m_ = error_m;
    last_good_fix_ = fix;
    return std::nullopt;
  }
  error_m_ = std::min(error_m, 1.1 * error_m_);
  NoteGap(norms, hours);
  return Judge(norms, fix);
}

double Tag::UsualGapHours(const TagNorms& norms) const {
  return std::max(gap_hours_, prior_weight_ * norms.gap_hours);
}

void Tag::NoteGap(const TagNorms& norms, double hours) {
  const double counted = std::min(hours, kMostGapGrowth * std::max(UsualGapHours(norms), 8.0));
  // Time fades these only while fixes come, so a sparse tag keeps its long memory.
  gap_hours_ = std::max(counted, gap_hours_ * Kept(std::min(hours, 48.0), 60));
  prior_weight_ *= Kept(std::min(hours, 24.0), 7);
}

std::optional<Jump> Tag::Judge(const TagNorms& norms, const Fix& fix) {
  if (const std::optional<Jump> jump = JumpBetween(norms, last_good_fix_, fix)) {
    if (doubted_count_ > 0 && JumpBetween(norms, last_doubted_fix_, fix)) doubted_count_ = 0;
    last_doubted_fix_ = fix;
    if (++doubted_count_ < kFixesToBelieveJump) return jump;
  }
  doubted_count_ = 0;
  last_good_fix_ = fix;
  return std::nullopt;
}

}  // namespace misa::anomaly

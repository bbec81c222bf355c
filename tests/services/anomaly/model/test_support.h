// Scripted animals, and a detector trained on a simulated flock.

#ifndef MISA_TESTS_SERVICES_ANOMALY_MODEL_TEST_SUPPORT_H_
#define MISA_TESTS_SERVICES_ANOMALY_MODEL_TEST_SUPPORT_H_

#include <random>
#include <string>
#include <vector>

#include "common/torch/runtime.h"
#include "services/anomaly/model/monitor.h"
#include "services/anomaly/model/training.h"
#include "tests/support/status.h"

namespace misa::anomaly {

using testing::Must;
using testing::Reason;

inline constexpr absl::Time kNewYear = absl::FromUnixSeconds(1640995200);  // 2022-01-01.

inline double DaysIn(absl::Time time) { return absl::ToDoubleHours(time - kNewYear) / 24; }

// Writes a track, one stretch after another. Places are kilometres from `origin`.
class Script {
 public:
  explicit Script(uint64_t seed = 1, geo::LatLng origin = {20, 179.5})
      : random_(seed), frame_(origin) {}

  Script& Every(double hours) {
    interval_ = absl::Hours(hours);
    return *this;
  }

  // Sets the true error, and with `is_reported` that of the fixes too.
  Script& WithError(double metres, bool is_reported) {
    error_m_ = metres;
    reported_m_ = is_reported ? metres : 0;
    return *this;
  }

  Script& Reporting(const TagReadings& readings) {
    next_readings_ = readings;
    return *this;
  }

  Script& Roam(double days, double spread_km = 2) { return Go(days, {}, spread_km); }
  Script& Sit(double days) { return Go(days, {}, 0); }
  Script& Travel(double days, geo::Offset by) { return Go(days, by, 2); }

  Script& Skip(double days) {
    now_ += absl::Hours(24 * days);
    return *this;
  }

  // One fix that far to the east.
  Script& Stray(double km) {
    Add({here_.east_km + km, here_.north_km});
    return *this;
  }

  const std::vector<Fix>& fixes() const { return fixes_; }
  const std::vector<TagReadings>& readings() const { return readings_; }

  std::vector<Episode> Found(Kind kind, const Detector& detector = {}) const {
    std::vector<Episode> episodes = Detect(detector, "", fixes_, readings_);
    std::erase_if(episodes, [&](const Episode& episode) { return episode.kind != kind; });
    return episodes;
  }

 private:
  Script& Go(double days, geo::Offset by, double spread_km) {
    const int count = absl::Hours(24 * days) / interval_;
    for (int i = 0; i < count; ++i) {
      here_ = {here_.east_km + by.east_km / count, here_.north_km + by.north_km / count};
      const double km = spread_km + error_m_ / 1000;
      Add({here_.east_km + km * normal_(random_), here_.north_km + km * normal_(random_)});
    }
    return *this;
  }

  void Add(geo::Offset offset) {
    fixes_.push_back({now_, geo::ToLatLng(frame_.Unproject(offset)), reported_m_});
    readings_.push_back(next_readings_);
    now_ += interval_;
  }

  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  geo::LocalFrame frame_;
  geo::Offset here_;
  absl::Time now_ = kNewYear;
  absl::Duration interval_ = absl::Hours(3);
  double error_m_ = 5;
  float reported_m_ = 0;
  TagReadings next_readings_;
  std::vector<Fix> fixes_;
  std::vector<TagReadings> readings_;
};

inline constexpr geo::Offset kNorthward = {0, 3000};
inline constexpr geo::Offset kSouthward = {0, -3000};

// Adds a year: it leaves on day 100 plus `late_days`, and 30 days later nests for 20.
inline Script& LiveAYear(Script& script, int late_days = 0) {
  script.Roam(100 + late_days).Travel(10, kNorthward).Roam(20);
  script.Sit(0.5).Roam(1).Sit(20).Roam(100 - late_days);
  return script.Travel(10, kSouthward).Roam(103.75);
}

inline const std::vector<Track>& Flock() {
  static const std::vector<Track> flock = [] {
    std::vector<Track> tracks;
    for (int i = 0; i < 8; ++i) {
      Script script(100 + i);
      tracks.push_back({"bird-" + std::to_string(i), LiveAYear(script, i - 4).fixes()});
    }
    return tracks;
  }();
  return flock;
}

inline const TrainedDetector& Trained() {
  static const TrainedDetector trained = [] {
    UseOneTorchThread();
    return Must(TrainDetector(Flock(), {.step_count = 100}, IgnoreProgress));
  }();
  return trained;
}

// Meets with every kind of trouble.
inline Script Unlucky() {
  Script script(7);
  script.Reporting({.activity = 50, .battery_volts = 4}).Roam(40).Sit(8).Roam(12).Stray(2000);
  script.Roam(90).Travel(8, {2500, 0}).Skip(9).Roam(20).Travel(3, {-2400, 0}).Roam(20);
  script.Reporting({.mortality = true}).Roam(1);
  return script;
}

}  // namespace misa::anomaly

#endif  // MISA_TESTS_SERVICES_ANOMALY_MODEL_TEST_SUPPORT_H_

#include "services/route/model/scoring.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <string>

#include "services/route/model/method.h"
#include "services/route/model/summary.h"
#include "services/route/model/timeline.h"

namespace misa::route {
namespace {

// Fewer forecasts than this say nothing of a 95% region.
constexpr int kLeastCalibrationCount = 30;

// Beyond these bounds, a stretch says more about a few odd animals than about the regions.
constexpr double kLeastStretch = 0.5;
constexpr double kMostStretch = 5;

std::vector<Miss> MissesAt(absl::Span<const Verdict> verdicts, int knot) {
  std::vector<Miss> misses;
  for (const Verdict& verdict : verdicts) {
    if (verdict.misses[knot]) misses.push_back(*verdict.misses[knot]);
  }
  return misses;
}

double Mean(absl::Span<const Miss> misses, double Miss::* field) {
  double sum = 0;
  for (const Miss& miss : misses) sum += miss.*field;
  return sum / misses.size();
}

DayCalibration CalibrateDay(std::vector<Miss> misses) {
  DayCalibration day{.typical_error_km = Mean(misses, &Miss::median_path_error_km)};
  for (int level = 0; level < kRegionLevels.size(); ++level) {
    // The rank that conformal prediction asks for: a new miss is below it with the level's chance.
    const size_t rank = std::ceil(kRegionLevels[level] * (misses.size() + 1));
    const auto nth = misses.begin() + std::min(rank, misses.size()) - 1;
    std::ranges::nth_element(misses, nth, {}, [&](const Miss& m) { return m.stretch[level]; });
    day.stretch[level] = std::clamp(nth->stretch[level], kLeastStretch, kMostStretch);
  }
  return day;
}

DayCalibration Blend(const DayCalibration& a, const DayCalibration& b, double fraction) {
  DayCalibration day{.typical_error_km =
                         std::lerp(a.typical_error_km, b.typical_error_km, fraction)};
  for (int level = 0; level < kRegionLevels.size(); ++level) {
    day.stretch[level] = std::lerp(a.stretch[level], b.stretch[level], fraction);
  }
  return day;
}

}  // namespace

double EnergyScoreKm(absl::Span<const geo::Vector> samples, geo::Vector truth) {
  // In the plane around the truth, the distances to it are exact and the others cheap.
  const geo::LocalFrame frame(truth);
  std::vector<Displacement> errors;
  double error_km = 0;
  double spread_km = 0;
  for (const geo::Vector& sample : samples) {
    const Displacement error = Project(frame, sample);
    error_km += Length(error);
    for (const Displacement other : errors) spread_km += Length(error - other);
    errors.push_back(error);
  }
  return (error_km - spread_km / (samples.size() - 1)) / samples.size();
}

Verdict Judge(const Origin& origin, const Paths& paths, const Calibration& calibration) {
  Verdict verdict{.animal = origin.animal};
  const Path& median = MedianPath(paths);
  for (int knot = 0; knot < kKnotCount; ++knot) {
    if (!origin.truth[knot]) continue;
    const geo::Vector truth = *origin.truth[knot];
    const int index = kKnotDays[knot] - 1;
    std::vector<geo::Vector> samples;
    samples.reserve(paths.size());
    for (const Path& path : paths) samples.push_back(geo::ToVector(path[index]));

    Miss miss{.energy_km = EnergyScoreKm(samples, truth),
              .median_path_error_km = geo::DistanceKm(geo::ToVector(median[index]), truth)};
    std::ranges::transform(FitRegions(samples, calibration[index]), miss.stretch.begin(),
                           [&](const Region& region) { return StretchToReach(region, truth); });
    verdict.misses[knot] = miss;
  }
  return verdict;
}

std::vector<Score> Tabulate(const Verdicts& verdicts) {
  std::vector<Score> scores;
  for (const auto& [method, of_method] : verdicts) {
    for (int knot = 0; knot < kKnotCount; ++knot) {
      const std::vector<Miss> misses = MissesAt(of_method, knot);
      if (misses.empty()) continue;
      scores.push_back({.method = std::string(method),
                        .horizon_days = kKnotDays[knot],
                        .energy_km = Mean(misses, &Miss::energy_km),
                        .median_path_error_km = Mean(misses, &Miss::median_path_error_km),
                        .forecast_count = static_cast<int>(misses.size())});
    }
  }
  return scores;
}

std::optional<double> OverBestOther(absl::Span<const Score> scores, std::string_view method) {
  constexpr double kRoundingKm = 1e-3;  // Keeps the ratio finite where no animal ever moves.
  double sum = 0;
  int count = 0;
  for (const Score& score : scores) {
    if (score.method != method) continue;
    double best_km = std::numeric_limits<double>::infinity();
    for (const Score& other : scores) {
      if (other.method == method || other.horizon_days != score.horizon_days) continue;
      best_km = std::min(best_km, other.energy_km);
    }
    if (std::isinf(best_km)) continue;
    sum += score.forecast_count * (score.energy_km + kRoundingKm) / (best_km + kRoundingKm);
    count += score.forecast_count;
  }
  if (count == 0) return std::nullopt;
  return sum / count;
}

std::string_view ChooseMethod(std::vector<Score> scores) {
  if (OverBestOther(scores, kNetwork).value_or(1) < 1) return kNetwork;
  std::erase_if(scores, [](const Score& s) { return s.method == kNetwork || s.method == kStay; });
  // Without evidence, the random walk is the one that claims less.
  return OverBestOther(scores, kAnalogues).value_or(1) < 1 ? kAnalogues : kRandomWalk;
}

std::vector<Coverage> MeasureCoverage(absl::Span<const Verdict> verdicts) {
  std::vector<Coverage> coverage;
  for (int knot = 0; knot < kKnotCount; ++knot) {
    const std::vector<Miss> misses = MissesAt(verdicts, knot);
    if (misses.empty()) continue;
    Coverage row{.horizon_days = kKnotDays[knot],
                 .forecast_count = static_cast<int>(misses.size())};
    for (int level = 0; level < kRegionLevels.size(); ++level) {
      const auto is_inside = [&](const Miss& miss) { return miss.stretch[level] <= 1; };
      row.inside[level] =
          static_cast<double>(std::ranges::count_if(misses, is_inside)) / row.forecast_count;
    }
    coverage.push_back(row);
  }
  return coverage;
}

Calibration Calibrate(absl::Span<const Verdict> verdicts) {
  // Days between two measured horizons are interpolated, and those beyond take the nearest.
  Calibration calibration;
  int done = 0;
  for (int knot = 0; knot < kKnotCount; ++knot) {
    std::vector<Miss> misses = MissesAt(verdicts, knot);
    if (misses.size() < kLeastCalibrationCount) continue;
    const DayCalibration measured = CalibrateDay(std::move(misses));
    const DayCalibration earlier = done == 0 ? measured : calibration[done - 1];
    for (int day = done + 1; day <= kMaxHorizonDays; ++day) {
      const double fraction = static_cast<double>(day - done) / (kKnotDays[knot] - done);
      calibration[day - 1] = Blend(earlier, measured, std::min(fraction, 1.0));
    }
    done = kKnotDays[knot];
  }
  return calibration;
}

std::vector<Verdict> CalibrateOutOfFold(absl::Span<const Verdict> verdicts, int fold_count) {
  std::vector<Verdict> calibrated;
  for (int fold = 0; fold < fold_count; ++fold) {
    std::vector<Verdict> held_out;
    std::vector<Verdict> others;
    std::ranges::partition_copy(verdicts, std::back_inserter(held_out), std::back_inserter(others),
                                [&](const Verdict& v) { return v.animal % fold_count == fold; });
    const Calibration calibration = Calibrate(others);
    for (Verdict& verdict : held_out) {
      for (int knot = 0; knot < kKnotCount; ++knot) {
        for (int level = 0; verdict.misses[knot] && level < kRegionLevels.size(); ++level) {
          verdict.misses[knot]->stretch[level] /= calibration[kKnotDays[knot] - 1].stretch[level];
        }
      }
      calibrated.push_back(verdict);
    }
  }
  return calibrated;
}

}  // namespace misa::route

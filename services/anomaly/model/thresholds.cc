#include "services/anomaly/model/thresholds.h"

#include <algorithm>
#include <cmath>

#include "services/anomaly/model/gauges.h"

namespace misa::anomaly {
namespace {

// Most of the false alerts go where a miss costs most.
struct Budget {
  Signal signal;
  double share;
  double floor;  // Below this a reading means nothing, however rare it is.
};

std::vector<Budget> BudgetsFor(const Model& model, Parts parts) {
  const double site_km = model.atlas.site_km();
  std::vector<Budget> budgets;
  if (parts != Parts::kAutoencoder) {
    budgets = {{kStillTight, 0.40, kLeastRestHours},
               {kStillLoose, 0.05, 2 * kLeastRestHours},
               {kDistance, 0.20, site_km / 2},
               {kLate, 0.22, 4},
               {kEarly, 0.03, 7},
               {kPace, 0.04, site_km}};
  }
  if (parts != Parts::kRules && !model.autoencoders.empty())
    budgets.push_back({kPattern, 0.06, 1.5});
  return budgets;
}

double AnimalYears(absl::Span<const Trace> traces) {
  double days = 0;
  for (const Trace& trace : traces) days += trace.day_count;
  return days / kDaysPerYear;
}

template <typename Strength>
int CountEpisodes(absl::Span<const Trace> traces, Kind kind, const Strength& strength_of) {
  int count = 0;
  for (const Trace& trace : traces) {
    Gate gate;
    for (const auto& [time, readings] : trace.samples) {
      count += gate.Update(kind, time, strength_of(readings)) == Gate::Change::kOpened;
    }
    // An animal that never moved again was no false alarm.
    if (kind == Kind::kStationary && gate.is_open()) --count;
  }
  return count;
}

// The lowest threshold at which new animals, followed for as long as these, are expected to raise
// `allowed` alerts.
double ChooseThreshold(absl::Span<const Trace> traces, const Budget& budget, double allowed) {
  constexpr double kStepFactor = 1.03;
  double threshold = budget.floor;
  for (const Trace& trace : traces) {
    for (const Trace::Sample& sample : trace.samples) {
      threshold = std::max(threshold, kStepFactor * sample.readings[budget.signal]);
    }
  }
  // A threshold just above the k+1st strongest episode gives k here, and k+1 on new animals.
  const int most_count = std::max(0, static_cast<int>(allowed) - 1);
  while (threshold > budget.floor) {
    const double lower = std::max(threshold / kStepFactor, budget.floor);
    const auto strength_of = [&](const auto& readings) { return readings[budget.signal] / lower; };
    if (CountEpisodes(traces, kKindOf[budget.signal], strength_of) > most_count) break;
    threshold = lower;
  }
  // A rate too low for these tracks to show: each tenfold step adds 40% to the strongest reading.
  return allowed < 1 ? threshold * std::pow(allowed, -0.15) : threshold;
}

}  // namespace

Trace TraceOf(const Model& model, const Track& track) {
  Trace trace;
  std::vector<Trace::Sample>& samples = trace.samples;
  Gauges gauges(track.animal);
  for (const Fix& fix : track.fixes) {
    if (!gauges.Accepts(fix)) continue;
    trace.day_count += gauges.Observe(model, fix, {}).begins_day;
    PerSignal<double> readings = gauges.readings();
    for (const Signal signal : {kStillTight, kStillLoose}) {
      if (readings[signal] < Gate::kCalmStrength * kLeastRestHours) readings[signal] = 0;
    }
    if (samples.size() >= 2 && samples.back().readings == readings &&
        samples[samples.size() - 2].readings == readings) {
      samples.pop_back();
    }
    samples.push_back({fix.time, readings});
  }
  return trace;
}

PerSignal<double> ChooseThresholds(const Model& model, absl::Span<const Trace> traces,
                                   double false_alerts_per_year, Parts parts) {
  PerSignal<double> thresholds = kPlainThresholds;
  thresholds[kStillTight] = thresholds[kStillLoose] = kNever;
  const std::vector<Budget> budgets = BudgetsFor(model, parts);
  double total_share = 0;
  for (const Budget& budget : budgets) total_share += budget.share;
  const double allowed = false_alerts_per_year * AnimalYears(traces);
  for (const Budget& budget : budgets) {
    thresholds[budget.signal] =
        ChooseThreshold(traces, budget, allowed * budget.share / total_share);
  }
  return thresholds;
}

Calibration CountAlerts(absl::Span<const Trace> traces, const PerSignal<double>& thresholds) {
  Calibration calibration{.animal_count = static_cast<int>(traces.size()),
                          .animal_years = AnimalYears(traces)};
  for (const Kind kind : kAnimalKinds) {
    const int count = CountEpisodes(traces, kind, [&](const PerSignal<double>& readings) {
      return Strongest(kind, readings, thresholds).strength;
    });
    const double per_year = count == 0 ? 0 : count / calibration.animal_years;
    calibration.rates.push_back({kind, count, per_year});
    calibration.false_alerts_per_year += per_year;
  }
  return calibration;
}

}  // namespace misa::anomaly

#include "services/anomaly/model/thresholds.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "services/anomaly/model/gauges.h"

namespace misa::anomaly {
namespace {

constexpr double kStepFactor = 1.03;  // Between the thresholds, and the prices, that are tried.
constexpr int kStepsAbove = 80;       // Over the strongest reading, to ten times that.
constexpr double kFirstPrice = 1e-4;
constexpr int kMostRoundCount = 800;

// A threshold is chosen to fit these animals, so new ones pass it more often, by about this many.
constexpr double kUnseenCount = 1;

// Beyond the strongest false alert seen, their number is taken to fall by this power.
constexpr double kTailExponent = 4;

// A study that is allowed fewer false alerts than this in all is small.
constexpr double kFewAlerts = 5;

// Up to this many times the radii of a good GPS tag, an animal that never left them has stopped.
constexpr double kMostPreciseCoarseness = 5;

struct Budget {
  Signal signal;
  double step;   // Lowering any signal's threshold by its step is worth the same.
  double floor;  // Below this a reading means nothing, however rare it is.
};

// A still tag found three hours sooner is worth as much as a straggler found three days sooner.
std::vector<Budget> BudgetsFor(const Model& model, Parts parts) {
  const double site_km = model.atlas.site_km();
  std::vector<Budget> budgets;
  if (parts != Parts::kAutoencoder) {
    budgets = {{kStillTight, 3, kLeastRestHours},
               {kStillLoose, 200, 2 * kLeastRestHours},
               {kDistance, 0.4 * site_km, site_km / 2},
               {kLate, 3, 4},
               {kEarly, 60, 7},
               {kPace, 20 * site_km, site_km}};
  }
  if (parts != Parts::kRules && !model.autoencoders.empty()) budgets.push_back({kPattern, 1, 1.5});
  return budgets;
}

double AnimalYears(absl::Span<const Trace> traces) {
  double days = 0;
  for (const Trace& trace : traces) days += trace.day_count;
  return days / kDaysPerYear;
}

struct EpisodeCounts {
  int false_count = 0;
  int final_stop_count = 0;  // An animal that never moved again was no false alarm.
};

template <typename Strength>
EpisodeCounts CountEpisodes(absl::Span<const Trace> traces, Kind kind,
                            const Strength& strength_of) {
  int count = 0;
  int final_stop_count = 0;
  for (const Trace& trace : traces) {
    Gate gate;
    for (const auto& [time, readings] : trace.samples) {
      count += gate.Update(kind, time, strength_of(readings)) == Gate::Change::kOpened;
    }
    final_stop_count += kind == Kind::kStationary && gate.is_open() && trace.ends_precisely;
  }
  return {count - final_stop_count, final_stop_count};
}

// A threshold, and the alerts expected from it in new animals followed for as long as these.
struct Option {
  double threshold = 0;
  double seen_count = 0;    // In these animals.
  double unseen_count = 0;  // How many more to expect.
};

// From the highest threshold to the floor, or to the first that gives more than `allowed` alerts.
std::vector<Option> ListOptions(absl::Span<const Trace> traces, const Budget& budget,
                                double allowed) {
  double peak = 0;
  for (const Trace& trace : traces) {
    for (const Trace::Sample& sample : trace.samples) {
      peak = std::max(peak, sample.readings[budget.signal]);
    }
  }
  std::vector<Option> options;
  double seen_count = 0;
  double strongest = 0;  // About the reading of the strongest false alert.
  const int top =
      std::log(std::max(peak / budget.floor, 1.0)) / std::log(kStepFactor) + kStepsAbove;
  for (int step = top; step >= 0; --step) {
    const double threshold = budget.floor * std::pow(kStepFactor, step);
    options.push_back({threshold});
    if (threshold > peak) continue;
    const auto strength_of = [&](const auto& readings) {
      return readings[budget.signal] / threshold;
    };
    seen_count = std::max<double>(
        seen_count, CountEpisodes(traces, kKindOf[budget.signal], strength_of).false_count);
    if (seen_count == 0) continue;
    strongest = std::max(strongest, kStepFactor * threshold);
    options.back() = {threshold, seen_count, kUnseenCount};
    if (seen_count > allowed) break;
  }
  if (strongest == 0) strongest = std::min(peak, budget.floor);
  for (Option& option : options) {
    if (option.seen_count > 0) break;
    option.unseen_count = kUnseenCount * std::pow(strongest / option.threshold, kTailExponent);
  }
  return options;
}

// Shares the false alerts out. Fixed shares would leave a signal blind for want of one more alert,
// where a few animals are unlike the rest, so the signals bid for them.
class Auction {
 public:
  Auction(absl::Span<const Trace> traces, std::vector<Budget> budgets, double allowed)
      : traces_(traces), budgets_(std::move(budgets)), allowed_(allowed), picks_(budgets_.size()) {
    options_.reserve(budgets_.size());
    for (const Budget& budget : budgets_) options_.push_back(ListOptions(traces, budget, allowed));
  }

  PerSignal<double> Run() && {
    const auto rounds = std::views::iota(0, kMostRoundCount);
    Bid(std::ranges::partition_point(rounds,
                                     [&](int round) {
                                       Bid(round);
                                       return !IsWithinRate();
                                     }) -
        rounds.begin());
    // What the lowest workable price leaves unsold goes to the signals in turn.
    for (size_t i = 0; i < picks_.size(); ++i) {
      const auto lower = std::views::iota(picks_[i] + 1, static_cast<int>(options_[i].size()));
      const int bought = picks_[i];
      const auto too_low = std::ranges::partition_point(lower, [&](int pick) {
        picks_[i] = pick;
        return IsWithinRate();
      });
      picks_[i] = bought + (too_low - lower.begin());
    }
    return Thresholds();
  }

 private:
  // Each signal picks its best buy at this round's price for a false alert.
  void Bid(int round) {
    const double price = kFirstPrice * std::pow(kStepFactor, round);
    for (size_t i = 0; i < picks_.size(); ++i) {
      const auto cost = [&](const Option& option) {
        return option.threshold / budgets_[i].step +
               price * (option.seen_count + option.unseen_count);
      };
      picks_[i] = std::ranges::min_element(options_[i], {}, cost) - options_[i].begin();
    }
  }

  // Signals of one kind share their episodes, so those are counted afresh.
  bool IsWithinRate() const {
    double count = 0;
    for (size_t i = 0; i < picks_.size(); ++i) count += options_[i][picks_[i]].unseen_count;
    for (const auto& rate : CountAlerts(traces_, Thresholds()).rates) count += rate.alert_count;
    return count <= allowed_;
  }

  PerSignal<double> Thresholds() const {
    PerSignal<double> thresholds = kPlainThresholds;
    for (const Signal signal : kStillSignals) thresholds[signal] = kNever;
    for (size_t i = 0; i < picks_.size(); ++i) {
      thresholds[budgets_[i].signal] = options_[i][picks_[i]].threshold;
    }
    return thresholds;
  }

  absl::Span<const Trace> traces_;
  std::vector<Budget> budgets_;
  double allowed_;
  std::vector<std::vector<Option>> options_;  // For each budget.
  std::vector<int> picks_;                    // Among those.
};

}  // namespace

Trace TraceOf(const Model& model, const Track& track) {
  Trace trace;
  std::vector<Trace::Sample>& samples = trace.samples;
  Gauges gauges(track.animal);
  for (const Fix& fix : track.fixes) {
    if (!gauges.Accepts(fix)) continue;
    trace.day_count += gauges.Observe(model, fix, {}).begins_day;
    PerSignal<double> readings = gauges.readings();
    for (const Signal signal : kStillSignals) {
      if (readings[signal] < Gate::kCalmStrength * kLeastRestHours) readings[signal] = 0;
    }
    if (samples.size() >= 2 && samples.back().readings == readings &&
        samples[samples.size() - 2].readings == readings) {
      samples.pop_back();
    }
    samples.push_back({fix.time, readings});
  }
  trace.ends_precisely = std::ranges::all_of(kStillSignals, [&](Signal signal) {
    return gauges.bout(signal).coarseness <= kMostPreciseCoarseness;
  });
  return trace;
}

bool KeepsPlainStillness(absl::Span<const Trace> traces, double false_alerts_per_year) {
  // A large study that asks for a low rate has few alerts by choice, and gets its way.
  return AnimalYears(traces) * std::max(false_alerts_per_year, kDefaultFalseAlertsPerYear) <
         kFewAlerts;
}

PerSignal<double> ChooseThresholds(const Model& model, absl::Span<const Trace> traces,
                                   double false_alerts_per_year, Parts parts) {
  PerSignal<double> thresholds =
      Auction(traces, BudgetsFor(model, parts), false_alerts_per_year * AnimalYears(traces)).Run();
  if (parts != Parts::kAutoencoder && KeepsPlainStillness(traces, false_alerts_per_year)) {
    for (const Signal signal : kStillSignals) {
      thresholds[signal] = std::min(thresholds[signal], kPlainThresholds[signal]);
    }
  }
  return thresholds;
}

Calibration CountAlerts(absl::Span<const Trace> traces, const PerSignal<double>& thresholds) {
  Calibration calibration{.animal_count = static_cast<int>(traces.size()),
                          .animal_years = AnimalYears(traces)};
  for (const Kind kind : kAnimalKinds) {
    const auto [count, final_stop_count] =
        CountEpisodes(traces, kind, [&](const PerSignal<double>& readings) {
          return Strongest(kind, readings, thresholds).strength;
        });
    const double per_year = count == 0 ? 0 : count / calibration.animal_years;
    calibration.rates.push_back({kind, count, per_year});
    calibration.false_alerts_per_year += per_year;
    calibration.final_stop_count += final_stop_count;
  }
  return calibration;
}

}  // namespace misa::anomaly

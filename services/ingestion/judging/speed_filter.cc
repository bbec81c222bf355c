#include "services/ingestion/judging/speed_filter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace misa::ingestion {
namespace {

constexpr double kErrorSigmas = 3;
constexpr double kSlackKm = 0.5;  // For sprints, dives, and errors that the tag does not report.

constexpr int kMaxRunLength = 20;    // Of dropped fixes within a track.
constexpr int kMaxEndRunLength = 5;  // At its ends, where nothing shows that the animal came back.

// Costs are whole numbers, so that ties fall the same way in every window.
constexpr int kDropCost = 100;
constexpr int kEndDropCost = 2 * kDropCost;
constexpr int kImpossibleStepCost = kMaxRunLength * kDropCost * 6 / 10;

// Of two fixes that contradict each other, the less accurate is the cheaper to drop.
int DropCost(const Waypoint& fix) {
  return kDropCost - static_cast<int>(std::min(fix.error_m / 500, 20.0F));
}

// A way to reach a fix from an earlier one, dropping those between.
struct Link {
  int from = 0;
  int cost = 0;
  bool impossible = false;
};

class Filter {
 public:
  Filter(absl::Span<const Waypoint> track, double limit_kmh)
      : track_(track), limit_kmh_(limit_kmh), steps_(track.size()), shortcuts_(track.size()) {
    for (int to = 1; to < size(); ++to) {
      const double km = Km(to - 1, to);
      steps_[to] = {km, IsImpossible(to - 1, to, km)};
    }
  }

  std::vector<Finding> Run() {
    std::vector<bool> in_doubt(size());
    for (int to = 1; to < size(); ++to) {
      if (!steps_[to].impossible) continue;
      std::fill(in_doubt.begin() + std::max(to - kMaxRunLength, 0),
                in_doubt.begin() + std::min(to + kMaxRunLength + 1, size()), true);
    }
    for (int to = 0; to < size(); ++to) {
      if (in_doubt[to]) FindShortcuts(to);
    }
    std::vector<Finding> findings(size(), Finding::kPlausible);
    for (int fix = 0; fix < size(); ++fix) {
      if (in_doubt[fix]) findings[fix] = Decide(fix);
    }
    return findings;
  }

 private:
  struct Step {
    double km = 0;
    bool impossible = false;
  };

  int size() const { return static_cast<int>(track_.size()); }

  bool IsImpossible(int from, int to, double km) const {
    const double hours = static_cast<double>(track_[to].time_ms - track_[from].time_ms) / 3.6e6;
    const double excess_km = km - limit_kmh_ * hours - kSlackKm;
    return excess_km > 0 &&
           excess_km > kErrorSigmas * std::hypot(track_[from].error_m, track_[to].error_m) / 1000;
  }

  double Km(int from, int to) const {
    return geo::DistanceKm(track_[from].place, track_[to].place);
  }

  // Lists the runs just before `to` that could be dropped. A run must begin or end with an
  // impossible step, and the fix at that step must be out of the way by at least half the step's
  // length.
  void FindShortcuts(int to) {
    const Step& last = steps_[to];
    int cost = 0;
    for (int from = to - 2; from >= std::max(to - 1 - kMaxRunLength, 0); --from) {
      const Step& first = steps_[from + 1];
      cost += DropCost(track_[from + 1]);
      if (!first.impossible && !last.impossible) continue;
      const double km = Km(from, to);
      if (first.impossible && first.km + Km(from + 1, to) - km < first.km / 2) continue;
      if (last.impossible && Km(from, to - 1) + last.km - km < last.km / 2) continue;
      const bool impossible = IsImpossible(from, to, km);
      shortcuts_[to].push_back({from, cost + (impossible ? kImpossibleStepCost : 0), impossible});
    }
  }

  // Finds the cheapest path through the window around `fix`, and sees whether it passes there.
  Finding Decide(int fix) const {
    const int first = std::max(fix - kSpeedFilterReach, 0);
    const int last = std::min(fix + kSpeedFilterReach, size() - 1);
    std::array<Link, 2 * kSpeedFilterReach + 1> best;  // The last link, with the whole path's cost.
    Link end{.cost = std::numeric_limits<int>::max()};
    for (int to = first; to <= last; ++to) {
      const bool can_start =
          to == first || (to - first <= kMaxEndRunLength && steps_[to].impossible);
      Link& chosen = best[to - first];
      chosen = {-1, can_start ? (to - first) * kEndDropCost : std::numeric_limits<int>::max()};
      const auto consider = [&](const Link& link) {
        if (link.from < first) return;
        const int cost = best[link.from - first].cost + link.cost;
        if (cost < chosen.cost) chosen = {link.from, cost, link.impossible};
      };
      consider({to - 1, steps_[to].impossible ? kImpossibleStepCost : 0, steps_[to].impossible});
      std::ranges::for_each(shortcuts_[to], consider);

      const bool can_end =
          to == last || (last - to <= kMaxEndRunLength && steps_[to + 1].impossible);
      const int total = chosen.cost + (last - to) * kEndDropCost;
      if (can_end && total < end.cost) end = {to, total};
    }
    int kept = end.from;
    while (kept > fix) kept = best[kept - first].from;
    if (kept != fix) return Finding::kJump;
    return best[fix - first].impossible ? Finding::kKeptTooFast : Finding::kPlausible;
  }

  const absl::Span<const Waypoint> track_;
  const double limit_kmh_;
  std::vector<Step> steps_;  // By the fix that they lead to, as are the shortcuts.
  std::vector<std::vector<Link>> shortcuts_;
};

}  // namespace

std::vector<Finding> FindJumps(absl::Span<const Waypoint> track, double limit_kmh) {
  return Filter(track, limit_kmh).Run();
}

}  // namespace misa::ingestion

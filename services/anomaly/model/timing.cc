#include "services/anomaly/model/timing.h"

#include <algorithm>
#include <array>

namespace misa::anomaly {
namespace {

constexpr double kSitesToFar = 6;
constexpr int kFullVisitDays = 7;   // A shorter visit weighs less.
constexpr int kLeastStayDays = 4;   // An animal that is passing through is not late.
constexpr double kOwnWeight = 3;    // Animals keep to their own dates more than to each other's.
constexpr double kPriorWeight = 2;  // Of imagined visits that agree with the animal.
constexpr double kUnknownKm = -1;

// A visitor's distance from the site on this date, and on each day before it, or each day after.
using Distances = std::array<double, kTimingWindowDays + 1>;

Distances DistancesFrom(Point site, const Trail& trail, int64_t day, int direction) {
  Distances km;
  for (int i = 0; i < km.size(); ++i) {
    const Point place = trail.At(day + direction * i);
    km[i] = place.is_known() ? ChordKm(place, site) : kUnknownKm;
  }
  return km;
}

struct Visit {
  int gap_days = 0;      // Between this date and the visit.
  double days_away = 0;  // Of those, each by how far away it was.
  double weight = 0;
};

std::optional<Visit> FindVisit(const Distances& km, double site_km) {
  const auto is_here = [&](double one) { return one != kUnknownKm && one < site_km; };
  Visit visit{.gap_days = static_cast<int>(std::ranges::find_if(km, is_here) - km.begin())};
  if (visit.gap_days == km.size()) return std::nullopt;
  double farness = 0;  // Carried over the days that are unknown.
  for (int i = visit.gap_days - 1; i >= 0; --i) {
    if (km[i] != kUnknownKm) farness = std::min((km[i] / site_km - 1) / kSitesToFar, 1.0);
    visit.days_away += farness;
  }
  visit.weight = std::min(1.0 * std::ranges::count_if(km, is_here) / kFullVisitDays, 1.0);
  // A track that ends here says nothing of when the animal left.
  if (km[0] == kUnknownKm) visit.weight *= std::min(2 * visit.days_away / visit.gap_days, 1.0);
  return visit.weight > 0 ? std::optional(visit) : std::nullopt;
}

class Tally {
 public:
  void Add(const Visit& visit, bool is_own) {
    const double weight = visit.weight * (is_own ? kOwnWeight : 1);
    weight_ += weight;
    days_ += weight * visit.days_away;
    if (is_own) own_days_ += weight * visit.days_away;
    ++mismatch_.visit_count;
    if (visit.gap_days == 0) return;
    mismatch_.least_days = ++mismatch_.miss_count == 1
                               ? visit.gap_days
                               : std::min(mismatch_.least_days, visit.gap_days);
    mismatch_.mean_days += (visit.gap_days - mismatch_.mean_days) / mismatch_.miss_count;
    if (is_own) mismatch_.own_days = visit.gap_days;
  }

  Mismatch Result() const {
    Mismatch mismatch = mismatch_;
    mismatch.days = days_ / (weight_ + kPriorWeight);
    mismatch.own_share = days_ > 0 ? own_days_ / days_ : 0;
    return mismatch;
  }

 private:
  Mismatch mismatch_;
  double weight_ = 0;
  double days_ = 0;
  double own_days_ = 0;
};

}  // namespace

Timing CompareTiming(const Atlas& atlas, int self, const Trail& own, int day) {
  const Point site = own.At(day);
  const double site_km = atlas.site_km();
  const Distances own_km = DistancesFrom(site, own, day, -1);
  const int stay_days =
      std::ranges::find_if(own_km, [&](double km) { return km == kUnknownKm || km >= site_km; }) -
      own_km.begin();

  Tally late;
  Tally early;
  const auto compare = [&](const Trail& trail, int64_t then, bool is_own) {
    const auto past = FindVisit(DistancesFrom(site, trail, then, -1), site_km);
    // Those that had gone well before this animal came were doing something else.
    if (past && past->gap_days < stay_days + kFullVisitDays) late.Add(*past, is_own);
    if (past) {
      early.Add({.weight = past->weight}, is_own);
    } else if (const auto next = FindVisit(DistancesFrom(site, trail, then, 1), site_km)) {
      early.Add(*next, is_own);
    }
  };
  for (int animal = 0; animal < atlas.animals().size(); ++animal) {
    if (animal == self) continue;
    const Trail& trail = atlas.animals()[animal].trail;
    for (const int64_t then : Anniversaries(trail, day, kTimingWindowDays)) {
      compare(trail, then, /*is_own=*/false);
    }
  }
  for (const int64_t then : Anniversaries(own, day, kTimingWindowDays)) {
    if (then < day) compare(own, then, /*is_own=*/true);
  }

  Timing timing{stay_days, late.Result(), early.Result()};
  timing.late.days = stay_days < kLeastStayDays ? 0 : std::min<double>(timing.late.days, stay_days);
  return timing;
}

}  // namespace misa::anomaly

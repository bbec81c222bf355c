#include "services/route/model/analogues.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/algorithm/container.h"

#include "services/route/model/query.h"

namespace misa::route {
namespace {

// A difference of two weeks in the time of year counts as 1.
constexpr float kSeasonScale = 16;

// The last hours say less about the coming weeks than the last days do.
constexpr std::array kMovementWeights = {0.3f, 1.0f, 1.0f};

float Square(float x) { return x * x; }
float SquaredLength(Displacement d) { return Square(d.real()) + Square(d.imag()); }
double SquaredChord(geo::Vector a, geo::Vector b) { return geo::Dot(a - b, a - b); }

// Keeps the days most like `now` of all that it is shown.
class Shortlist {
 public:
  Shortlist(const Day& now, const Scales& scales, const Search& search, int search_index)
      : now_(now),
        search_(search),
        search_index_(search_index),
        chord_scale_(Square(geo::kEarthRadiusKm / scales.range_km)) {
    // Movement that was interpolated over a gap, or not seen at all, is not worth matching.
    const float trust = 1 / (1 + Square(now.past_doubt_days));
    search_.movement *= trust;
    search_.speed *= trust;
  }

  void Consider(absl::Span<const Day> days, int animal) {
    for (const Day& day : days) {
      if (day.days_left == 0) continue;
      const float mismatch = Mismatch(day);
      if (mismatch >= limit_) continue;
      kept_.push_back({&day, animal, search_index_, mismatch});
      if (kept_.size() == 2 * search_.count) Trim();
    }
  }

  std::vector<Analogue> Finish() && {
    Trim();
    return std::move(kept_);
  }

 private:
  // Stops early, with a partial sum, once that reaches the limit.
  float Mismatch(const Day& day) const {
    float sum = search_.season * kSeasonScale * SquaredLength(day.season - now_.season) +
                std::min(day.doubt_days, 2.0f);
    if (sum >= limit_) return sum;
    for (int i = 0; i < kMovementWeights.size(); ++i) {
      const Displacement theirs = day.movement[i];
      const Displacement ours = now_.movement[i];
      sum += kMovementWeights[i] * search_.movement * SquaredLength(theirs - ours);
      if (search_.speed == 0) continue;
      sum += kMovementWeights[i] * search_.speed * Square(Length(theirs) - Length(ours));
    }
    if (sum >= limit_) return sum;
    // The logarithm lets far animals count where no near one is alike.
    const float ranges_squared = chord_scale_ * SquaredChord(day.place, now_.place);
    return sum + search_.place * std::log(1 + ranges_squared);
  }

  void Trim() {
    if (kept_.size() <= search_.count) return;
    std::ranges::nth_element(kept_, kept_.begin() + search_.count, {}, &Analogue::mismatch);
    limit_ = kept_[search_.count].mismatch;
    kept_.resize(search_.count);
  }

  const Day& now_;
  Search search_;
  int search_index_;
  float chord_scale_;
  float limit_ = std::numeric_limits<float>::infinity();
  std::vector<Analogue> kept_;
};

}  // namespace

AnalogueSet::AnalogueSet(const Library& library, std::string_view animal, Timeline history,
                         absl::Span<const Search> searches)
    : now_(DescribeDay(history, history.back().day, library.scales())),
      own_days_(DescribeDays(history, history.back().day, kHistoryDays, library.scales())) {
  const std::vector<int> selves = library.Identify(animal, history);
  for (int i = 0; i < searches.size(); ++i) {
    Shortlist shortlist(now_, library.scales(), searches[i], i);
    if (searches[i].among == Search::Among::kOwnPast) {
      shortlist.Consider(own_days_, Analogue::kSelf);
    } else {
      for (int other = 0; other < library.animals().size(); ++other) {
        if (absl::c_linear_search(selves, other)) continue;
        shortlist.Consider(library.DaysOf(other, history.back().day), other);
      }
    }
    absl::c_copy(std::move(shortlist).Finish(), std::back_inserter(analogues_));
  }
  for (const Analogue& analogue : analogues_) frames_.emplace_back(analogue.day->place);
  for (int i = 0; i < analogues_.size(); ++i) links_.push_back(FindLink(i));
}

Displacement AnalogueSet::Follow(int index, int days) const {
  Displacement shift;
  while (days > analogues_[index].day->days_left) {
    const Link& link = links_[index];
    shift += link.shift;
    days += link.next_day - analogues_[index].day->days_left;
    index = link.next;
  }
  return shift + Recorded(index, days);
}

Displacement AnalogueSet::Recorded(int index, int days) const {
  return Project(frames_[index], analogues_[index].day[days].place);
}

AnalogueSet::Link AnalogueSet::FindLink(int index) const {
  // A successor that lasted only a little longer would often be the same track, a day behind, and
  // its last step would be repeated in a straight line.
  constexpr int kLeastGainDays = 21;
  const int end = analogues_[index].day->days_left;
  if (end >= kMaxHorizonDays) return {};
  const geo::Vector place = analogues_[index].day[end].place;

  // The one that was nearest on that day takes over. If none lasts, any other starts afresh.
  Link link{.next = static_cast<int>((index + 1) % analogues_.size())};
  double nearest = std::numeric_limits<double>::infinity();
  for (int other = 0; other < analogues_.size(); ++other) {
    const Day* day = analogues_[other].day;
    if (day->days_left < std::min(kMaxHorizonDays, end + kLeastGainDays)) continue;
    if (const double chord = SquaredChord(day[end].place, place); chord < nearest) {
      nearest = chord;
      link = {.next = other, .next_day = end};
    }
  }
  link.shift = Recorded(index, end) - Recorded(link.next, link.next_day);
  return link;
}

}  // namespace misa::route

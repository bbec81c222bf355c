#include "common/track/season_outline.h"

#include <algorithm>
#include <optional>

namespace misa {
namespace {

// An animal may leave its residence for this share of the shortest one's duration.
constexpr double kForayShare = 1.0 / 3;
// A range that is too wide for a residence may be this share of the journey to it.
constexpr double kLooseRangeShare = 0.1;
// A trip has turned once the animal has come back by this share of its reach.
constexpr double kTurnShare = 0.5;
// A journey's distance is at least this share of its path, taken in strides.
constexpr double kLeastStraightness = 0.5;
// A move that takes most of a year is a drift.
constexpr double kLongestJourneyDays = 270;

double Between(const Waypoint& a, const Waypoint& b) { return geo::DistanceKm(a.place, b.place); }

// The length of a track in steps of at least `stride_km`, which leaves out local movements.
double StridePathKm(Waypoints track, double stride_km) {
  double path_km = 0;
  const Waypoint* last = &track.front();
  for (const Waypoint& next : track) {
    const double step_km = Between(*last, next);
    if (step_km < stride_km && &next != &track.back()) continue;
    path_km += step_km;
    last = &next;
  }
  return path_km;
}

// Builds an outline from the start of a track to its end.
class Outliner {
 public:
  Outliner(Waypoints track, const SeasonScales& scales)
      : track_(track), scales_(scales), residence_(InDays(scales.residence_days)) {}

  std::vector<Season> Run() && {
    std::optional<geo::Vector> home;
    for (const Stay& stay : FindResidences()) {
      CrossTo(stay.first, home, stay.middle);
      Extend(SeasonKind::kResidence, stay.last);
      home = stay.middle;
    }
    CrossTo(track_.size() - 1, home, std::nullopt);
    if (seasons_.empty()) seasons_.push_back({.start = track_[0].time, .end = track_[0].time});
    seasons_.front().open_start = seasons_.back().open_end = true;
    return std::move(seasons_);
  }

 private:
  Waypoints Part(size_t first, size_t last) const {
    return track_.subspan(first, last - first + 1);
  }
  absl::Duration Lasting(size_t first, size_t last) const {
    return track_[last].time - track_[first].time;
  }

  std::vector<Stay> FindResidences() const {
    std::vector<Stay> stays =
        FindStays(track_, {scales_.range_km, residence_, residence_ * kForayShare});
    // The stay in which the fixes begin may have lasted for any time before them.
    const Waypoints before = stays.empty() ? track_ : track_.first(stays.front().first);
    const std::vector<Stay> brief =
        FindStays(before, {scales_.range_km, InDays(scales_.stopover_days)});
    if (!brief.empty() && brief.front().first == 0) stays.insert(stays.begin(), brief.front());
    return stays;
  }

  // The season that ends at `last`. It joins the one before, unless both are journeys.
  void Extend(SeasonKind kind, size_t last) {
    if (last == done_) return;
    // A brief stay at the start counts as a residence only as the origin of a journey.
    if (kind == SeasonKind::kRoaming && seasons_.size() == 1 && !seasons_[0].is_journey() &&
        seasons_[0].duration() < residence_) {
      seasons_[0].kind = kind;
    }
    if (seasons_.empty() || seasons_.back().kind != kind || seasons_.back().is_journey()) {
      seasons_.push_back({.kind = kind, .start = track_[done_].time});
    }
    seasons_.back().end = track_[last].time;
    done_ = last;
  }

  // Outlines what lies between two residences, of which the track may lack either.
  void CrossTo(size_t last, std::optional<geo::Vector> from, std::optional<geo::Vector> to) {
    const geo::Vector origin = from.value_or(track_[done_].place);
    const geo::Vector destination = to.value_or(track_[last].place);
    const bool is_brief = Lasting(done_, last) < residence_;
    // An end that is a single fix may lie anywhere in a range around the true one.
    const double least_km = scales_.journey_km + (from && to ? 0 : scales_.range_km);
    const bool has_moved = geo::DistanceKm(origin, destination) >= least_km;
    if (is_brief) {
      const SeasonKind at_rest = from || to ? SeasonKind::kResidence : SeasonKind::kUnknown;
      Extend(has_moved ? SeasonKind::kUnfinished : at_rest, last);
      return;
    }

    const size_t turn = FarthestFrom(origin, last);
    const double reach_km = geo::DistanceKm(origin, track_[turn].place);
    const double back_km = geo::DistanceKm(track_[turn].place, destination);
    if (back_km >= std::max(kTurnShare * reach_km, 2 * scales_.journey_km)) {
      AddLeg(turn);
      AddLeg(last);
    } else if (has_moved) {
      AddLeg(last);
    } else {
      Extend(SeasonKind::kRoaming, last);
    }
  }

  size_t FarthestFrom(geo::Vector origin, size_t last) const {
    const auto nearness = [&](const Waypoint& point) { return geo::Dot(origin, point.place); };
    return std::ranges::min_element(Part(done_, last), {}, nearness) - track_.begin();
  }

  // Outlines a move one way, with any roaming at its ends.
  void AddLeg(size_t last) {
    const double distance_km = Between(track_[done_], track_[last]);
    const double loose_km = std::max(scales_.range_km, kLooseRangeShare * distance_km);
    size_t departure = done_;
    for (size_t i = done_; i < last; ++i) {
      if (Between(track_[done_], track_[i]) <= loose_km) departure = i;
    }
    size_t arrival = departure;
    while (Between(track_[arrival], track_[last]) > loose_km) ++arrival;
    if (Lasting(done_, departure) < residence_) departure = done_;
    if (Lasting(arrival, last) < residence_) arrival = last;

    const double path_km = StridePathKm(Part(departure, arrival), loose_km);
    if (Between(track_[departure], track_[arrival]) >= kLeastStraightness * path_km &&
        Lasting(departure, arrival) <= std::max(InDays(kLongestJourneyDays), residence_)) {
      Extend(SeasonKind::kRoaming, departure);
      Extend(SeasonKind::kUnfinished, arrival);
    }
    Extend(SeasonKind::kRoaming, last);
  }

  const Waypoints track_;
  const SeasonScales& scales_;
  const absl::Duration residence_;
  std::vector<Season> seasons_;
  size_t done_ = 0;  // The waypoint at which `seasons_` end.
};

}  // namespace

std::vector<Season> OutlineSeasons(Waypoints track, const SeasonScales& scales) {
  return Outliner(track, scales).Run();
}

}  // namespace misa

#include "services/anomaly/model/trail.h"

#include <algorithm>
#include <limits>

namespace misa::anomaly {
namespace {

constexpr int kLongestTravelGapDays = 10;
constexpr int kLongestStayGapDays = 60;
constexpr int kLongestGapDays = 3653;  // After more, the trail begins anew.

double SquaredChordToSegment(geo::Vector place, geo::Vector from, geo::Vector to) {
  const geo::Vector along = to - from;
  const double reach = geo::Dot(place - from, along) / (geo::Dot(along, along) + 1e-30);
  const geo::Vector miss = place - from - std::clamp(reach, 0.0, 1.0) * along;
  return geo::Dot(miss, miss);
}

}  // namespace

int DayOf(absl::Time time) {
  constexpr double kLimit = 1e8;  // Far beyond any real date, and far within an int.
  return std::clamp(std::floor(absl::ToUnixSeconds(time) / 86400.0), -kLimit, kLimit);
}

void Trail::Extend(int day, Point place, double site_km) {
  const int64_t gap = day - (end_day() - 1);
  if (places_.empty() || gap < 1 || gap > kLongestGapDays) {
    first_day_ = day;
    places_ = {place};
    return;
  }
  const Point last = places_.back();
  const bool bridged =
      gap <= (ChordKm(last, place) < site_km ? kLongestStayGapDays : kLongestTravelGapDays);
  for (int i = 1; i < gap; ++i) {
    const double fraction = static_cast<double>(i) / gap;
    places_.push_back(bridged ? Point::Of(geo::Interpolate(last.vector(), place.vector(), fraction))
                              : Point{});
  }
  places_.push_back(place);
}

void Trail::KeepLast(int day_count) {
  const int excess = std::max<int>(0, std::ssize(places_) - day_count);
  places_.erase(places_.begin(), places_.begin() + excess);
  first_day_ += excess;
}

double Trail::DistanceKm(Point place, int64_t end_day) const {
  double least = std::numeric_limits<double>::infinity();
  for (int64_t day = first_day_; day < std::min(end_day, this->end_day()); ++day) {
    const Point to = At(day);
    if (!to.is_known()) continue;
    const Point from = At(day - 1).is_known() ? At(day - 1) : to;
    least = std::min(least, SquaredChordToSegment(place.vector(), from.vector(), to.vector()));
  }
  return geo::kEarthRadiusKm * std::sqrt(least);
}

}  // namespace misa::anomaly

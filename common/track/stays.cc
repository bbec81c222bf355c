#include "common/track/stays.h"

namespace misa {

std::vector<Stay> FindStays(absl::Span<const Fix> fixes, double radius_km,
                            absl::Duration duration) {
  std::vector<Stay> stays;
  for (size_t first = 0; first < fixes.size();) {
    geo::Vector sum = geo::ToVector(fixes[first].place);
    size_t last = first;
    for (; last + 1 < fixes.size(); ++last) {
      const geo::Vector next = geo::ToVector(fixes[last + 1].place);
      if (geo::DistanceKm(sum, next) > radius_km) break;
      sum = sum + next;
    }
    if (fixes[last].time - fixes[first].time >= duration) {
      stays.push_back({first, last, (1 / geo::Length(sum)) * sum});
    }
    first = last + 1;
  }
  return stays;
}

}  // namespace misa

// Compares two journeys exactly, like with like.

#ifndef MISA_SERVICES_MEMORY_JOURNEYS_LIKENESS_H_
#define MISA_SERVICES_MEMORY_JOURNEYS_LIKENESS_H_

#include <optional>
#include <vector>

#include "services/memory/journeys/journey.h"
#include "services/memory/journeys/profile.h"

namespace misa::memory {

// How like the asked journey another is. journeys.proto defines the measures.
struct Likeness {
  Profile part;        // Of the other journey: what was compared.
  Profile asked_part;  // What it was compared with.
  double route_gap_km = 0;
  double timing_gap_days = 0;
  double coverage = 0;  // This and the rest are from 0 to 1.
  double route = 0;
  double timing = 0;
  double pace = 0;
  double overall = 0;
};

// Holds other journeys against one. Thread-safe.
class Yardstick {
 public:
  // `asked` must outlive it. `range_km` is the study's: places that are closer than that are one.
  Yardstick(const Journey& asked, double range_km);

  const Journey& asked() const { return asked_; }
  double range_km() const { return range_km_; }

  // Routes that lie so far apart have a likeness of a half.
  double route_scale_km() const;

  // Where either journey lacks its departure or its arrival, the other is cut where it passes
  // closest to that end. Nothing if `other` heads the other way, or lies somewhere else altogether.
  std::optional<Likeness> Measure(const Journey& other) const;

 private:
  const Journey& asked_;
  const Profile profile_;
  const double range_km_;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEYS_LIKENESS_H_

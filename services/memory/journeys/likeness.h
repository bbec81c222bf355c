// Compares two journeys exactly, like with like.

#ifndef MISA_SERVICES_MEMORY_JOURNEYS_LIKENESS_H_
#define MISA_SERVICES_MEMORY_JOURNEYS_LIKENESS_H_

#include <optional>

#include "services/memory/journeys/journey.h"
#include "services/memory/journeys/profile.h"

namespace misa::memory {

// How like the asked journey another is. journeys.proto defines the measures.
struct Likeness {
  Profile part;  // Of the other journey: what was compared.
  double route_gap_km = 0;
  double timing_gap_days = 0;
  double route = 0;  // This and the rest are from 0 to 1.
  double timing = 0;
  double pace = 0;
  double overall = 0;
};

// Holds other journeys against one. Thread-safe.
class Yardstick {
 public:
  // `range_km` is the study's: places that are closer than that are one.
  Yardstick(const Journey& asked, double range_km);

  const Profile& profile() const { return profile_; }
  double range_km() const { return range_km_; }

  // Routes that lie so far apart have a likeness of a half.
  double route_scale_km() const;

  // Where the asked journey lacks its departure or its arrival, `other` is cut where it passes
  // closest to that end. Nothing if it heads the other way, or lies somewhere else altogether.
  std::optional<Likeness> Measure(const Journey& other) const;

 private:
  Waypoints CutStart(Waypoints path) const;
  Waypoints CutEnd(Waypoints path) const;

  const Profile profile_;
  const bool open_start_;
  const bool open_end_;
  const double range_km_;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_JOURNEYS_LIKENESS_H_

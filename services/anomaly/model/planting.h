// Invents trouble in real tracks, to measure how much of it a detector finds.

#ifndef MISA_SERVICES_ANOMALY_MODEL_PLANTING_H_
#define MISA_SERVICES_ANOMALY_MODEL_PLANTING_H_

#include <optional>
#include <random>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/track/track.h"
#include "services/anomaly/model/episode.h"

namespace misa::anomaly {

// The stretch of a real track that an event replaces.
struct Stretch {
  absl::Span<const Fix> past;    // Up to the event's start, which is its last fix.
  absl::Span<const Fix> during;  // The fixes in the days allowed.
  absl::Span<const Fix> future;  // All after the start.
  double site_km = 0;            // The population's scale: see Atlas.
};

struct Event {
  std::string_view name;
  int allowed_days = 0;
  std::optional<Kind> tag_kind;  // The alert that finds it. If empty, any about the animal does.

  // The fixes that replace `during`, or none if the event makes no sense here.
  std::vector<Fix> (*plant)(const Stretch& stretch, std::mt19937_64& random);
};

absl::Span<const Event> Events();

struct Planting {
  int event = 0;           // An index into Events().
  int kept_count = 0;      // So many of the real fixes come first,
  std::vector<Fix> fixes;  // and then these.
};

// Each event about once in 90 days, where the track suits it, in the order of `kept_count`.
std::vector<Planting> Plant(absl::Span<const Fix> fixes, double site_km, uint64_t seed);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_PLANTING_H_

// Chooses the places that a habitat model contrasts: those that animals used, and those that were
// available to them.

#ifndef MISA_SERVICES_HABITAT_MODEL_SAMPLE_H_
#define MISA_SERVICES_HABITAT_MODEL_SAMPLE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/geo/sphere.h"
#include "common/track/track.h"
#include "misa/v1/habitat_model.pb.h"

namespace misa::habitat {

using Surface = v1::HabitatSettings::Surface;

inline constexpr double kMigrantAvailabilityKm = 500;
inline constexpr int kFewestUsedPlaces = 30;
inline constexpr int kMostUsedPlaces = 30'000;

// An animal weighs as much as any other once it has been followed for so many days.
inline constexpr int kFullWeightDays = 10;

// The vectors have an entry for each place. A used place is followed by its available ones, which
// together weigh as much as it does.
struct Sample {
  std::vector<Fix> places;
  std::vector<bool> used;
  std::vector<float> weights;
  std::vector<int> animals;  // Numbered from 0, with no gaps.

  int animal_count = 0;
  std::vector<std::string> animal_names;  // Their tracks', by their numbers.
  double availability_km = 0;
  Surface surface = v1::HabitatSettings::SURFACE_UNSPECIFIED;  // As in v1::HabitatSkill.
  int off_surface_count = 0;  // Animal-days that were left out for lying off `surface`.
};

// Whether a model of this surface has learned from places such as this one.
bool IsOn(Surface surface, geo::LatLng place);

// Takes one fix of each animal's day, and draws available places evenly over the area around it.
// Fails with TOO_LITTLE_DATA.
absl::StatusOr<Sample> DrawSample(absl::Span<const Track> tracks,
                                  const v1::HabitatSettings& settings, uint64_t seed);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_SAMPLE_H_

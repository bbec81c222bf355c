// Turns tracks into the vectors that an evaluation stores and looks up.

#ifndef MISA_SERVICES_MEMORY_TOOLS_SAMPLES_H_
#define MISA_SERVICES_MEMORY_TOOLS_SAMPLES_H_

#include <random>
#include <vector>

#include "absl/types/span.h"

#include "services/memory/journeys/journey.h"

namespace misa::memory {

// All that is known of one animal.
struct Life {
  std::vector<Waypoint> track;
  std::vector<Journey> journeys;
};

struct Sample {
  std::vector<float> vector;
  int animal = 0;  // Its place among the lives.
  bool is_journey = false;
};

// Up to `count` in random order: whole journeys, for up to half, and stretches of track drawn
// evenly from all that start on any day and last from 3 to 28.
std::vector<Sample> DrawSamples(absl::Span<const Life> lives, size_t count,
                                std::mt19937_64& random);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_TOOLS_SAMPLES_H_

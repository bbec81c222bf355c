// Invented places for the learners' tests.

#ifndef MISA_TESTS_SERVICES_HABITAT_LEARNER_PLACES_H_
#define MISA_TESTS_SERVICES_HABITAT_LEARNER_PLACES_H_

#include <cstdint>
#include <vector>

#include "services/habitat/learner/examples.h"

namespace misa::habitat {

void AddPlaces(Examples& examples, int count, const std::vector<float>& row, bool used,
               float weight = 1);

// Use peaks in the middle of the first column, and the second is noise. 500 places are available.
Examples PeakedExamples(int used_count, uint64_t seed);

}  // namespace misa::habitat

#endif  // MISA_TESTS_SERVICES_HABITAT_LEARNER_PLACES_H_

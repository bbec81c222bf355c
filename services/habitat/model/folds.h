// Splits a sample into groups that are held out in turn.

#ifndef MISA_SERVICES_HABITAT_MODEL_FOLDS_H_
#define MISA_SERVICES_HABITAT_MODEL_FOLDS_H_

#include <cstdint>
#include <vector>

#include "services/habitat/model/sample.h"

namespace misa::habitat {

// Folds of about equal weight of used places. Each has a used place.
struct Folds {
  int count = 0;              // Fewer than asked for if the animals or blocks are too few.
  std::vector<int> of_place;  // For each of the sample's places, from 0.
  double block_km = 0;
};

// Keeps each animal's places together.
Folds SplitByAnimal(const Sample& sample, int fold_count, uint64_t seed);

// Keeps each block's places together, whichever animal they are of. A block is as wide as the
// sample's availability, or less if the animals would otherwise use too few.
Folds SplitByBlock(const Sample& sample, int fold_count, uint64_t seed);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_FOLDS_H_

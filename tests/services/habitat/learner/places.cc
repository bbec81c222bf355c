#include "tests/services/habitat/learner/places.h"

#include <random>

namespace misa::habitat {

void AddPlaces(Examples& examples, int count, const std::vector<float>& row, bool used,
               float weight) {
  for (int i = 0; i < count; ++i) {
    examples.conditions.values.insert(examples.conditions.values.end(), row.begin(), row.end());
    examples.used.push_back(used);
    examples.weights.push_back(weight);
  }
}

Examples PeakedExamples(int used_count, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<float> peak(15, 1);
  std::uniform_real_distribution<float> anywhere(0, 30);
  Examples examples = {.conditions = {.categorical = {false, false}}};
  for (int i = 0; i < used_count; ++i)
    AddPlaces(examples, 1, {peak(random), anywhere(random)}, true);
  for (int i = 0; i < 500; ++i) AddPlaces(examples, 1, {anywhere(random), anywhere(random)}, false);
  return examples;
}

}  // namespace misa::habitat

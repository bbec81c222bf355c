// What a service gives shared_training_test.cc, which is built once for each kind of network.

#ifndef MISA_TESTS_SUPPORT_SHARED_TRAINING_H_
#define MISA_TESTS_SUPPORT_SHARED_TRAINING_H_

#include <vector>

#include "common/torch/course.h"

namespace misa::testing {

// Trains the same networks each time, on one thread.
absl::StatusOr<std::vector<Learned>> LearnBriefly(int step_count, const Venue& venue,
                                                  const Progress& progress);

Teacher TeacherUnderTest();

}  // namespace misa::testing

#endif  // MISA_TESTS_SUPPORT_SHARED_TRAINING_H_

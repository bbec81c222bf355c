#include "tests/support/shared_training.h"

#include "common/track/simulator.h"
#include "services/anomaly/model/schooling.h"

namespace misa::testing {

absl::StatusOr<std::vector<Learned>> LearnBriefly(int step_count, const Venue& venue,
                                                  const Progress& progress) {
  const anomaly::Syllabus syllabus =
      anomaly::PlainSyllabus(SimulateMigrations({.animal_count = 4, .day_count = 150}));
  return anomaly::LearnAutoencoders({syllabus, syllabus},
                                    {.step_count = step_count, .venue = venue}, progress);
}

Teacher TeacherUnderTest() { return anomaly::TeachAutoencoder; }

}  // namespace misa::testing

#include "tests/support/shared_training.h"

#include "common/track/simulator.h"
#include "services/route/model/ensemble.h"

namespace misa::testing {

absl::StatusOr<std::vector<Learned>> LearnBriefly(int step_count, const Venue& venue,
                                                  const Progress& progress) {
  const std::vector<Track> tracks = SimulateMigrations({.animal_count = 4, .day_count = 150});
  return route::LearnEnsemble(route::Library(route::Library::Select(tracks, /*seed=*/1)),
                              /*fold_count=*/2, {.step_count = step_count, .venue = venue},
                              progress);
}

Teacher TeacherUnderTest() { return route::TeachNetwork; }

}  // namespace misa::testing

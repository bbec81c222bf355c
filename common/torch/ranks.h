// Ranks are copies of this program that share each batch of a training. They are processes, so that
// a crash or a hang in a GPU's libraries costs the job and not the service.

#ifndef MISA_COMMON_TORCH_RANKS_H_
#define MISA_COMMON_TORCH_RANKS_H_

#include <vector>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "common/device/device.h"
#include "common/device/venue.h"
#include "common/torch/course.h"

namespace misa {

// The part of RunCourse() that starts ranks and watches over them. `report` is told the steps done
// in all, and its error ends the training.
absl::StatusOr<std::vector<Learned>> TrainInRanks(const Course& course, std::vector<Seat> seats,
                                                  const Venue& venue,
                                                  absl::FunctionRef<absl::Status(int)> report);

// Whether TrainInRanks() started this process.
bool IsRank(int argc, char** argv);

// The whole life of such a process.
[[noreturn]] void RunRank(char** argv, Teacher teacher, const ComputeLibrary& library);

}  // namespace misa

#endif  // MISA_COMMON_TORCH_RANKS_H_

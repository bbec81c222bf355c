#ifndef MISA_COMMON_TORCH_RANK_CHECK_H_
#define MISA_COMMON_TORCH_RANK_CHECK_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"

#include "common/base/progress.h"
#include "common/base/status.h"
#include "common/device/device.h"
#include "common/torch/course.h"

namespace misa {

inline constexpr int kRankCheckStepCount = 4;

// Trains the same networks each time, for kRankCheckStepCount steps, on one thread.
using ShortCourse = absl::FunctionRef<absl::StatusOr<std::vector<Learned>>(
    const std::string& device, const Venue& venue, const Progress& progress)>;

// Compares the gradients of one unbroken process with those of Gloo ranks, of a rank on each GPU in
// reach, and of a run that went on from a checkpoint. Prints how far they differ, and fails if that
// is more than rounding explains.
absl::Status CheckRanks(const Device& device, ShortCourse train);

}  // namespace misa

#endif  // MISA_COMMON_TORCH_RANK_CHECK_H_

// Spreads long work over threads, and reports its progress.

#ifndef MISA_COMMON_BASE_WORKLOAD_H_
#define MISA_COMMON_BASE_WORKLOAD_H_

#include <string_view>

#include "absl/functional/function_ref.h"

#include "common/base/progress.h"
#include "common/base/status.h"

namespace misa {

// Reports 0 to 1 as `from` to `to` of `whole`, which must outlive the result.
Progress PartOf(const Progress& whole, double from, double to);

// Calls `task` with every index below `count`, on up to `thread_count` threads. After an error it
// starts no more tasks, and returns that error.
absl::Status ForEachIndex(int count, int thread_count, absl::FunctionRef<absl::Status(int)> task);

// The same, and reports each task's start to `progress`, which can cancel the rest.
absl::Status ForEachIndex(int count, int thread_count, const Progress& progress,
                          std::string_view stage, absl::FunctionRef<absl::Status(int)> task);

}  // namespace misa

#endif  // MISA_COMMON_BASE_WORKLOAD_H_

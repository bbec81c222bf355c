#include "common/base/workload.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <vector>

namespace misa {

Progress PartOf(const Progress& whole, double from, double to) {
  return [&whole, from, to](double fraction, std::string_view stage) {
    return whole(std::lerp(from, to, fraction), stage);
  };
}

absl::Status ForEachIndex(int count, int thread_count, absl::FunctionRef<absl::Status(int)> task) {
  std::atomic<int> next = 0;
  const auto work = [&](absl::Status* status) {
    for (int index = next++; index < count; index = next++) {
      *status = task(index);
      if (!status->ok()) next = count;
    }
  };
  std::vector<absl::Status> statuses(std::max(1, std::min(thread_count, count)));
  {
    std::vector<std::jthread> helpers;
    for (int i = 1; i < statuses.size(); ++i) helpers.emplace_back(work, &statuses[i]);
    work(statuses.data());
  }
  for (const absl::Status& status : statuses) ABSL_RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

absl::Status ForEachIndex(int count, int thread_count, const Progress& progress,
                          std::string_view stage, absl::FunctionRef<absl::Status(int)> task) {
  return ForEachIndex(count, thread_count, [&](int index) -> absl::Status {
    ABSL_RETURN_IF_ERROR(progress(static_cast<double>(index) / count, stage));
    return task(index);
  });
}

}  // namespace misa

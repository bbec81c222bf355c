// The ways of computing that `misa bench memory` compares.

#ifndef MISA_SERVICES_MEMORY_TOOLS_BENCH_WAYS_H_
#define MISA_SERVICES_MEMORY_TOOLS_BENCH_WAYS_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/memory/automaton/verify.h"

namespace misa::memory {

// One row of the benchmark, at any batch size.
class Way {
 public:
  Way(std::string name, int thread_count) : name_(std::move(name)), thread_count_(thread_count) {}
  virtual ~Way() = default;

  const std::string& name() const { return name_; }
  int thread_count() const { return thread_count_; }

  // Puts a batch where this way starts from. The frames must outlive the runs.
  virtual absl::Status Load(absl::Span<const automaton::Frame> starts) = 0;

  // Evolves the batch from its start. This alone is timed.
  virtual absl::Status Run() = 0;

  // Gives the last run's results. Another run needs another Load().
  virtual absl::StatusOr<automaton::Results> Unload() = 0;

 private:
  const std::string name_;
  const int thread_count_;
};

// The scalar way is first.
absl::StatusOr<std::vector<std::unique_ptr<Way>>> MakeWays(bool with_gpu, int thread_count);

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_TOOLS_BENCH_WAYS_H_

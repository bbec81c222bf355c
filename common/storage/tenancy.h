#ifndef MISA_COMMON_STORAGE_TENANCY_H_
#define MISA_COMMON_STORAGE_TENANCY_H_

#include <optional>
#include <utility>

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/storage/home.h"

namespace misa::storage {

// One process's stay in a service's home, for as long as this lives.
class Tenancy {
 public:
  // Sets `home.scratch` to a new directory, and removes those of processes that have died. SQLite
  // has room for one process, so a second fails with ALREADY_EXISTS.
  static absl::StatusOr<Tenancy> Begin(Home& home);

 private:
  Tenancy(std::optional<FileLock> sole_use, FileLock alive, TemporaryDirectory scratch)
      : sole_use_(std::move(sole_use)), alive_(std::move(alive)), scratch_(std::move(scratch)) {}

  std::optional<FileLock> sole_use_;
  FileLock alive_;  // Tells the other replicas to leave `scratch_` alone.
  TemporaryDirectory scratch_;
};

}  // namespace misa::storage

#endif  // MISA_COMMON_STORAGE_TENANCY_H_

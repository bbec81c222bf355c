// Puts a staged part in the place of a service's own data.

#ifndef MISA_COMMON_BACKUP_APPLY_H_
#define MISA_COMMON_BACKUP_APPLY_H_

#include <filesystem>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "common/storage/home.h"

namespace misa::backup {

// Its error ends the work.
using StillWanted = absl::FunctionRef<absl::Status()>;

// Whether there is anything to lose: whether a table has more rows than a new service's would.
absl::StatusOr<bool> HoldsData(const storage::Home& home);

// Proves that `home`'s engine takes the staged rows, and changes nothing. PostgreSQL refuses some
// that SQLite took, and may have less room.
absl::Status RehearseStage(const std::filesystem::path& stage, const storage::Home& home,
                           StillWanted still_wanted);

// Replaces `home`'s rows and kept files with the staged ones. Nothing else may use `home`
// meanwhile. Each database changes all at once, but after a failure the whole is of no use until
// this has been repeated.
absl::Status ApplyStage(const std::filesystem::path& stage, const storage::Home& home,
                        StillWanted still_wanted);

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_APPLY_H_

// A staged part is a directory laid out like a service's own, with SQLite databases whatever the
// service's engine. Making it proves that the part is sound, and changes nothing else.

#ifndef MISA_COMMON_BACKUP_STAGE_H_
#define MISA_COMMON_BACKUP_STAGE_H_

#include <filesystem>

#include "common/backup/records.h"
#include "common/base/status.h"
#include "common/storage/home.h"

namespace misa::backup {

// Fills the empty directory `stage` from the records of one part.
//
// Each database is made with `home`'s own migration steps, up to the versions that the backup
// names. It is then filled, and taken through the remaining steps. So a backup from an earlier
// release is upgraded as its deployment would have been, and no SQL is ever taken from a backup. A
// database that the part lacks is staged as new.
absl::Status StageHome(const storage::Home& home, RecordSource source,
                       const std::filesystem::path& stage);

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_STAGE_H_

#ifndef MISA_COMMON_BACKUP_DUMP_H_
#define MISA_COMMON_BACKUP_DUMP_H_

#include "common/backup/records.h"
#include "common/base/status.h"
#include "common/storage/home.h"

namespace misa::backup {

// Gives `sink` the records of a service's databases and kept files, all as they were at one
// instant. The service's writers wait only while its files are linked, before the first record.
absl::Status DumpHome(const storage::Home& home, RecordSink sink);

}  // namespace misa::backup

#endif  // MISA_COMMON_BACKUP_DUMP_H_

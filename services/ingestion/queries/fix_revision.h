// Tells changes to a study's fixes from its other changes, so that others can tell what is stale.

#ifndef MISA_SERVICES_INGESTION_QUERIES_FIX_REVISION_H_
#define MISA_SERVICES_INGESTION_QUERIES_FIX_REVISION_H_

#include <cstdint>
#include <string_view>

#include "common/base/status.h"
#include "common/storage/database.h"

namespace misa::ingestion {

// Adds the index that makes ReadFixRevision() one look-up, however long the change log is.
absl::Status IndexFixChanges(storage::Database& database);

// The latest revision that affected a fix of the study, or 0.
absl::StatusOr<int64_t> ReadFixRevision(storage::Transaction& sql, std::string_view study_id);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_QUERIES_FIX_REVISION_H_

#ifndef MISA_SERVICES_INGESTION_WRITING_COMMIT_H_
#define MISA_SERVICES_INGESTION_WRITING_COMMIT_H_

#include "common/base/status.h"
#include "services/ingestion/storage/change_log.h"
#include "services/ingestion/writing/draft.h"

namespace misa::ingestion {

// The short part of an edit: stores a staged draft within the caller's transaction, and returns
// what changed, which may be nothing.
//
// Live fixes may have made the draft's new study and animals meanwhile, and then the draft takes
// their ids. Where they touched a track that it revised, the track is put back as the draft saw it,
// the revision is applied, and the journal's fixes are added again under the new rules.
absl::StatusOr<Changes> CommitDraft(Sql& sql, Draft& draft);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_COMMIT_H_

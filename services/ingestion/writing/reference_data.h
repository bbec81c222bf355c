#ifndef MISA_SERVICES_INGESTION_WRITING_REFERENCE_DATA_H_
#define MISA_SERVICES_INGESTION_WRITING_REFERENCE_DATA_H_

#include "absl/types/span.h"

#include "services/ingestion/reading/contents.h"
#include "services/ingestion/writing/draft.h"

namespace misa::ingestion {

// Puts the animals, tags and deployments of reference data into a draft, and returns how many
// deployments that was.
//
// A deployment replaces the one with its id, and any other of the same animal and tag that it
// overlaps. It takes over the bounds that a user gave those.
int ApplyReferenceData(absl::Span<const ReferenceRow> rows, Draft& draft);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_REFERENCE_DATA_H_

// Turns a selection of fixes into features.

#ifndef MISA_SERVICES_INGESTION_EXPORTING_FIX_FEATURES_H_
#define MISA_SERVICES_INGESTION_EXPORTING_FIX_FEATURES_H_

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "common/features/writer.h"
#include "services/ingestion/exporting/fix_selection.h"
#include "services/ingestion/exporting/formats.h"

namespace misa::ingestion {

// Starts a file. The layout has no credits yet.
using StartFile = absl::FunctionRef<WriterOrError(features::Layout layout)>;

// A point for each fix, with the columns of Movebank's web spelling in every format, so that import
// reads all of them alike. Resampled fixes also get amt's column `burst_`.
absl::Status WriteFixPoints(const StudyView& study, const FixSelection& selection,
                            const CancelCheck& check, StartFile start);

// A line for each burst, or a point for one of a single fix.
absl::Status WriteFixLines(const StudyView& study, const FixSelection& selection,
                           const CancelCheck& check, StartFile start);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_EXPORTING_FIX_FEATURES_H_

#ifndef MISA_SERVICES_INGESTION_READING_TRACK_READER_H_
#define MISA_SERVICES_INGESTION_READING_TRACK_READER_H_

#include <memory>

#include "common/base/status.h"
#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/notation.h"
#include "services/ingestion/reading/preamble.h"
#include "services/ingestion/reading/reading_settings.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// All that comes before a table's rows.
struct TableHead {
  const TableSource& source;
  const Preamble& preamble;
  const Header& header;
  const Columns& columns;  // They must have times and places.
};

// Makes the reader for a table of tracks, and tells `notation` which dates it reads. The last three
// must outlive it.
absl::StatusOr<std::unique_ptr<TableReader>> MakeTrackReader(const TableHead& head,
                                                             Notation& notation,
                                                             const ReadingSettings& settings,
                                                             Contents& contents);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_TRACK_READER_H_

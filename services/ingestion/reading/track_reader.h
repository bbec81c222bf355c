#ifndef MISA_SERVICES_INGESTION_READING_TRACK_READER_H_
#define MISA_SERVICES_INGESTION_READING_TRACK_READER_H_

#include <cstdint>
#include <memory>

#include "common/base/status.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/table.h"
#include "services/ingestion/reading/values.h"

namespace misa::ingestion {

// Makes the reader for a file of tracks, or says which column the header lacks. `times` and
// `contents` must outlive it.
absl::StatusOr<std::unique_ptr<TableReader>> MakeTrackReader(const Header& header, int64_t now_ms,
                                                             TimeParser& times, Contents& contents);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_TRACK_READER_H_

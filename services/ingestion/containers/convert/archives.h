// These take all that they unpack off `allowance_bytes`.

#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_ARCHIVES_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_ARCHIVES_H_

#include <cstdint>

#include "common/base/status.h"
#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/receiver.h"

namespace misa::ingestion {

// Gives a workbook's sheets, a KMZ's KML, or any other archive's members.
absl::Status ReadArchive(const SourceFile& file, int64_t& allowance_bytes, Receiver& receiver);

// Gives the one file within, under the same name less its ending.
absl::Status ReadCompressed(const SourceFile& file, int64_t& allowance_bytes, Receiver& receiver);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_ARCHIVES_H_

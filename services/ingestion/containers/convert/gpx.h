#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_GPX_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_GPX_H_

#include "common/base/status.h"
#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/receiver.h"

namespace misa::ingestion {

// Gives one table of the tracks' points, or if there are none, of the waypoints and routes. Each
// element within a point, its extensions included, becomes a column.
absl::Status ReadGpx(const SourceFile& file, Receiver& receiver);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_GPX_H_

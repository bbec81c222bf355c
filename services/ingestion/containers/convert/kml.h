#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_KML_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_KML_H_

#include "common/base/status.h"
#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/receiver.h"

namespace misa::ingestion {

// Gives one table of the placemarks that are points and of the points of each gx:Track, with their
// extended data as columns. GDAL would lose a gx:Track's times and the nesting of folders.
absl::Status ReadKml(const SourceFile& file, Receiver& receiver);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_KML_H_

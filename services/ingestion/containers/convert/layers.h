// Reads the formats of GIS through GDAL. Each layer of points, or of no shapes, gives a table.

#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_LAYERS_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_LAYERS_H_

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/receiver.h"

namespace misa::ingestion {

// Call it first, after geo::PrepareGdal() and while files can be opened.
void RegisterVectorDrivers();

// Also takes a sequence of features, and ArcGIS's JSON. A line with a list of times is a track.
absl::Status ReadGeoJson(const SourceFile& file, Receiver& receiver);

absl::Status ReadGeoPackage(const SourceFile& file, Receiver& receiver);

// `parts` differ only in their endings. It can do without all but .shp and .dbf.
absl::Status ReadShapefile(absl::Span<const SourceFile> parts, Receiver& receiver);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_LAYERS_H_

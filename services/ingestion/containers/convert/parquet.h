#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PARQUET_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PARQUET_H_

#include "common/base/status.h"
#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/receiver.h"

namespace misa::ingestion {

// Call it first, while files can be opened.
void PrepareArrow();

// Gives one table of the flat columns, and of GeoParquet's points. Needs geo::PrepareGdal() too.
absl::Status ReadParquet(const SourceFile& file, Receiver& receiver);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PARQUET_H_

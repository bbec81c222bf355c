#ifndef MISA_SERVICES_INGESTION_QUERIES_STUDY_METRICS_H_
#define MISA_SERVICES_INGESTION_QUERIES_STUDY_METRICS_H_

#include "common/base/metrics.h"
#include "common/storage/database.h"

namespace misa::ingestion {

// Adds each study's name and size, and the time of its latest fix.
void CollectStudyMetrics(storage::Database& database, metrics::Samples& samples);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_QUERIES_STUDY_METRICS_H_

#ifndef MISA_COMMON_TRAINING_MODEL_METRICS_H_
#define MISA_COMMON_TRAINING_MODEL_METRICS_H_

#include "common/base/metrics.h"
#include "common/storage/database.h"

namespace misa::training {

// Adds the number of unfinished jobs, and for each serving model its version, age, training time
// and skill. Models trained as of a past time are left out, since any number of them may pile up.
void CollectModelMetrics(storage::Database& database, metrics::Samples& samples);

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_MODEL_METRICS_H_

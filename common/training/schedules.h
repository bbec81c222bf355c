// When studies' stale models are trained again.
//
// These functions work inside the caller's transaction and take the time as an argument.

#ifndef MISA_COMMON_TRAINING_SCHEDULES_H_
#define MISA_COMMON_TRAINING_SCHEDULES_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/storage/database.h"
#include "misa/v1/catalog.pb.h"
#include "misa/v1/training.pb.h"

namespace misa::training::schedules {

absl::Status Migrate(storage::Database& database);

// The first look is due at once. An interval of 0 ends the schedule. Fails with INVALID_INTERVAL.
absl::Status Set(storage::Transaction& sql, std::string_view study_id, int interval_minutes,
                 absl::Time now);

absl::StatusOr<std::optional<v1::TrainingSchedule>> Find(storage::Transaction& sql,
                                                         std::string_view study_id);

absl::Status Delete(storage::Transaction& sql, std::string_view study_id);

// The id of the study whose look has been due for longest, if any is due.
absl::StatusOr<std::optional<std::string>> FindDue(storage::Transaction& sql, absl::Time now);

// Takes a look that is due, and sets the time of the next. If a serving model is stale, it queues a
// job with that model's settings, whose models serve only if they are no worse. Fixes that a model
// was already trained on, even one that did not pass, cause no second job.
absl::Status Look(storage::Transaction& sql, const v1::Study& study, absl::Time now);

}  // namespace misa::training::schedules

#endif  // MISA_COMMON_TRAINING_SCHEDULES_H_

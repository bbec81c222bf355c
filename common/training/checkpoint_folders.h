// Where unfinished jobs keep their checkpoints: checkpoints/JOB/DIGEST, in a service's directory.

#ifndef MISA_COMMON_TRAINING_CHECKPOINT_FOLDERS_H_
#define MISA_COMMON_TRAINING_CHECKPOINT_FOLDERS_H_

#include <filesystem>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/storage/database.h"
#include "common/storage/home.h"
#include "common/track/track.h"
#include "common/training/jobs.h"

namespace misa::training {

// It need not exist. Any change to the tracks gives another, so no model mixes two sets of data.
std::filesystem::path CheckpointFolder(const storage::Home& home, const jobs::Lease& lease,
                                       absl::Span<const Track> tracks);

// Removes those that no job can go on from. Safe while jobs run, in any replica.
absl::Status SweepCheckpoints(const storage::Home& home, storage::Database& database);

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_CHECKPOINT_FOLDERS_H_

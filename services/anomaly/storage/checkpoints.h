// States from which an animal's check can carry on, so that it need not read the whole track. Each
// of the last few weeks with a fix keeps its latest, which is where a late fix starts from.

#ifndef MISA_SERVICES_ANOMALY_STORAGE_CHECKPOINTS_H_
#define MISA_SERVICES_ANOMALY_STORAGE_CHECKPOINTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "absl/types/span.h"

#include "common/track/view.h"
#include "misa/v1/field_pack.pb.h"
#include "services/anomaly/storage/schema.h"

namespace misa::anomaly {

struct Checkpoint {
  // That of the last fix in it, or the infinite past.
  absl::Time time() const;

  std::string basis;  // Names the model and the areas that it was made with.
  v1::AnimalState state;
};

namespace checkpoints {

inline constexpr int kWeekCount = 5;

int64_t WeekOf(absl::Time time);

// The latest that holds no fix from `time` on.
absl::StatusOr<std::optional<Checkpoint>> FindBefore(Sql& sql, std::string_view uid,
                                                     absl::Time time);

// Replaces those later than `time`.
absl::Status ReplaceAfter(Sql& sql, std::string_view uid, absl::Time time,
                          absl::Span<const Checkpoint> checkpoints);

// Where the animal's history begins here: what a field pack brought, if the view may see it, or
// else an empty state.
absl::StatusOr<Checkpoint> FindOrigin(Sql& sql, std::string_view uid, const View& view = {});

// Drops every checkpoint, since those rest on another beginning.
absl::Status SetOrigin(Sql& sql, std::string_view uid, const v1::AnimalState& state);

}  // namespace checkpoints
}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_STORAGE_CHECKPOINTS_H_

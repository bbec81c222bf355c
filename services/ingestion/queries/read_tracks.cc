#include <algorithm>
#include <optional>

#include "services/ingestion/queries/fixes.h"

namespace misa::ingestion {
namespace {

// About 1 MB, well within the 4 MB that gRPC clients accept by default.
constexpr int kFixesPerMessage = 32'768;

using Send = absl::FunctionRef<absl::Status(const v1::ReadTracksResponse&)>;

int64_t SlotOf(int64_t time_ms, int64_t slot_ms) {
  return time_ms / slot_ms - (time_ms % slot_ms < 0 ? 1 : 0);
}

// Sends `message` with the animal's first fixes, and then the rest.
absl::Status SendFixes(const StudyView& study, const StoredAnimal& animal, const TrackQuery& query,
                       v1::ReadTracksResponse& message, Send send) {
  TimeRange times = query.times;
  if (query.last_days > 0) {
    ABSL_ASSIGN_OR_RETURN(const TimeRange fix_times, study.FixTimesUntil(animal, times.end_ms));
    if (fix_times.empty()) return send(message);
    times = times.Intersect({fix_times.end_ms - query.last_days * 86'400'000LL, fix_times.end_ms});
  }
  const int64_t slot_ms = std::max<int64_t>(query.slot_seconds * 1000LL, 1);
  std::optional<int64_t> last_slot;
  ABSL_RETURN_IF_ERROR(
      study.ScanFixes(animal, times, Cells::kSkip, [&](const Row& row) -> absl::Status {
        const int64_t slot = SlotOf(row.time_ms, slot_ms);
        if (slot == last_slot) {
          message.mutable_unix_times_ms()->RemoveLast();
          message.mutable_latitudes()->RemoveLast();
          message.mutable_longitudes()->RemoveLast();
          message.mutable_errors_m()->RemoveLast();
        } else if (message.unix_times_ms_size() == kFixesPerMessage) {
          ABSL_RETURN_IF_ERROR(send(message));
          message.Clear();
        }
        last_slot = slot;
        message.add_unix_times_ms(row.time_ms);
        message.add_latitudes(row.place.latitude);
        message.add_longitudes(row.place.longitude);
        message.add_errors_m(row.error_m);
        return absl::OkStatus();
      }));
  return send(message);
}

}  // namespace

absl::Status ReadTracks(const StudyView& study, const TrackQuery& query, Send send) {
  if (query.times.empty() || query.last_days < 0 || query.slot_seconds < 0) {
    return InvalidArgument("INVALID_TIME_RANGE",
                           "end_time cannot be before start_time, and last_days and slot_seconds "
                           "cannot be negative.");
  }
  ABSL_ASSIGN_OR_RETURN(const std::vector<StoredAnimal> animals,
                        study.SelectAnimals(query.animals));
  v1::ReadTracksResponse message;
  ABSL_ASSIGN_OR_RETURN(*message.mutable_study(), study.DescribeStudy());
  if (animals.empty()) return send(message);
  for (const StoredAnimal& animal : animals) {
    ABSL_ASSIGN_OR_RETURN(*message.mutable_animal(), study.DescribeAnimal(animal));
    ABSL_RETURN_IF_ERROR(SendFixes(study, animal, query, message, send));
    message.Clear();
  }
  return absl::OkStatus();
}

}  // namespace misa::ingestion

#include "common/torch/course.h"

#include <atomic>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "common/base/workload.h"
#include "common/torch/ranks.h"

namespace misa {
namespace {

// A seat for each network, with its checkpoint if it has one.
std::vector<Seat> PrepareSeats(const Course& course, const Venue& venue) {
  std::vector<Seat> seats(course.network_count);
  if (venue.checkpoints.empty()) return seats;
  MakePrivateDirectory(venue.checkpoints).IgnoreError();  // Writing there will say so.
  for (int network = 0; network < course.network_count; ++network) {
    Seat& seat = seats[network];
    seat.checkpoint_file = venue.checkpoints / absl::StrCat("network-", network);
    seat.checkpoint_interval = venue.checkpoint_interval;
    seat.start = ReadCheckpoint(seat.checkpoint_file);
    if (seat.start) venue.on_resume();
  }
  return seats;
}

}  // namespace

absl::StatusOr<std::vector<Learned>> RunCourse(Teacher teacher, const Course& course,
                                               const std::string& device, int thread_count,
                                               const Venue& venue, const Progress& progress) {
  const auto report = [&](int steps_done) {
    return progress(1.0 * steps_done / course.network_count / course.step_count, kTrainingStage);
  };
  std::vector<Seat> seats = PrepareSeats(course, venue);
  if (venue.rank_count > 0) return TrainInRanks(course, std::move(seats), venue, report);

  std::atomic<int> steps_done = 0;
  std::vector<Learned> results(seats.size());
  ABSL_RETURN_IF_ERROR(ForEachIndex(seats.size(), thread_count, [&](int network) -> absl::Status {
    Seat& seat = seats[network];
    seat.device = device;
    seat.on_step = [&](int) { return report(steps_done++); };
    if (seat.start) steps_done += seat.start->steps_done;
    ABSL_ASSIGN_OR_RETURN(results[network], teacher(course, network, seat));
    return absl::OkStatus();
  }));
  return results;
}

}  // namespace misa

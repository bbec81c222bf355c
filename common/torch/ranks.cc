// The side of the process that starts the ranks.

#include "common/torch/ranks.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/base/files.h"
#include "common/process/child.h"
#include "common/torch/rank_files.h"
#include "common/torch/records.h"

namespace misa {
namespace {

constexpr absl::Duration kWatchInterval = absl::Milliseconds(20);
constexpr absl::Duration kLossGrace = absl::Seconds(1);
constexpr std::string_view kAfterRankLoss =
    " The models that served before still do. See the service's log, and train again.";

absl::Status WriteOrder(const RankFiles& files, const Course& course, std::vector<Seat> seats,
                        const Venue& venue) {
  const int material_count = course.material.size();
  for (int i = 0; i < material_count; ++i) {
    ABSL_RETURN_IF_ERROR(WriteFile(files.material(i), course.material[i]));
  }
  ABSL_RETURN_IF_ERROR(WriteFile(files.steps(), ""));
  return WriteRecord(
      files.order(), kRankFormat,
      RankOrder{getpid(), venue.rank_count, venue.gpus, course, material_count, std::move(seats)});
}

// A GPU's libraries have many settings, but a rank needs none of ours, which hold secrets.
std::vector<std::string> RankEnvironment() {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("MISA_")) variables.emplace_back(*entry);
  }
  return variables;
}

// When one rank goes, the others fail too, so this looks for the cause among all that have ended.
absl::Status FindLoss(const RankFiles& files, absl::Span<const std::optional<int>> ends) {
  absl::Status loss;
  for (size_t rank = 0; rank < ends.size(); ++rank) {
    const int end = ends[rank].value_or(0);
    if (end == 0) continue;
    const std::string how = WIFSIGNALED(end) ? absl::StrCat("was ended by signal ", WTERMSIG(end))
                                             : absl::StrCat("exited with code ", WEXITSTATUS(end));
    loss = Error(absl::StatusCode::kInternal, "RANK_LOST",
                 absl::StrCat("Rank ", rank, " of ", ends.size(), " ", how, ".", kAfterRankLoss));
    if (WIFSIGNALED(end)) return loss;
  }
  if (loss.ok()) return loss;
  const auto failure = ReadRecord<RankFailure>(files.failure(), kRankFormat);
  return failure.ok() ? Error(absl::StatusCode::kInternal, failure->reason, failure->message)
                      : loss;
}

void NoteEnds(std::vector<ChildProcess>& ranks, std::vector<std::optional<int>>& ends,
              absl::Duration delay) {
  absl::SleepFor(delay);
  for (size_t i = 0; i < ranks.size(); ++i) {
    if (!ends[i]) ends[i] = ranks[i].Poll();
  }
}

absl::Status Watch(std::vector<ChildProcess>& ranks, const RankFiles& files, absl::Duration timeout,
                   absl::FunctionRef<absl::Status(int)> report) {
  std::vector<std::optional<int>> ends(ranks.size());
  int steps_done = 0;
  absl::Time deadline = absl::Now() + timeout;
  while (std::ranges::any_of(ends, [](const std::optional<int>& end) { return !end; })) {
    NoteEnds(ranks, ends, kWatchInterval);
    if (!FindLoss(files, ends).ok()) {
      // A killed rank's connections break before it has ended, so another may fail first.
      NoteEnds(ranks, ends, kLossGrace);
      return FindLoss(files, ends);
    }
    std::error_code error;
    const int steps = static_cast<int>(std::filesystem::file_size(files.steps(), error));
    if (steps > steps_done) {
      steps_done = steps;
      deadline = absl::Now() + timeout;
    } else if (absl::Now() > deadline) {
      return Error(absl::StatusCode::kInternal, "RANK_STALLED",
                   absl::StrCat("The ranks made no step in ", timeout, ".", kAfterRankLoss));
    }
    ABSL_RETURN_IF_ERROR(report(steps_done));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Learned>> TrainInRanks(const Course& course, std::vector<Seat> seats,
                                                  const Venue& venue,
                                                  absl::FunctionRef<absl::Status(int)> report) {
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory directory,
                        TemporaryDirectory::Create(venue.scratch));
  const RankFiles files{directory.path()};
  ABSL_RETURN_IF_ERROR(WriteOrder(files, course, std::move(seats), venue));
  std::vector<ChildProcess> ranks;
  for (int rank = 0; rank < venue.rank_count; ++rank) {
    // This very program, even if an upgrade has replaced its file: the material is its raw memory.
    ABSL_ASSIGN_OR_RETURN(
        ChildProcess child,
        ChildProcess::StartWith(RankEnvironment(), "/proc/self/exe",
                                {std::string(kRankCommand), files.directory, absl::StrCat(rank)}));
    ranks.push_back(std::move(child));
  }
  ABSL_RETURN_IF_ERROR(Watch(ranks, files, venue.rank_timeout, report));
  return ReadRecord<std::vector<Learned>>(files.results(), kRankFormat);
}

}  // namespace misa

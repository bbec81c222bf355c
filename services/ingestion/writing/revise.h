// Applies a change to a slice of a track. Every write of rows comes through here.

#ifndef MISA_SERVICES_INGESTION_WRITING_REVISE_H_
#define MISA_SERVICES_INGESTION_WRITING_REVISE_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/judging/judge.h"
#include "services/ingestion/judging/merge.h"
#include "services/ingestion/storage/tracks.h"

namespace misa::ingestion {

inline constexpr size_t kMaxRowsPerInstant = 10'000;

// Where a revision finds old chunks and puts new ones.
class ChunkStore {
 public:
  virtual ~ChunkStore() = default;

  virtual absl::StatusOr<std::vector<Row>> Load(std::string_view chunk_id) = 0;
  virtual absl::Status Save(std::string chunk_id, std::vector<Row> rows) = 0;
};

// Each of the functions may be empty.
struct TrackChange {
  const AnimalRecord& animal;
  double limit_kmh = 0;
  // Fills in the next row to merge, in order of time, or returns false at the end.
  std::function<absl::StatusOr<bool>(Arrival&)> next_arrival;
  // Whether a stored row leaves this track.
  std::function<bool(const Row&)> leaves;
  // Changes the marks of a stored row, and returns whether it did.
  std::function<bool(Row&)> amend;
  // If not 0, the rows that files add get this number. So do all rows of an instant at which they
  // alter one, and `keep_prior` takes each of those as it was.
  int64_t import_number = 0;
  std::function<absl::Status(Row)> keep_prior;
  // Whether the arrivals are live fixes, which may wait in the tail.
  bool live = false;
};

// Judges all of `slice` again with the change made, in bounded memory, and returns the slice that
// should replace it. Chunks in which nothing changes stay as they are. The change must lie within
// the range that the slice was loaded for.
absl::StatusOr<Slice> Revise(const Slice& slice, const TrackChange& change, ChunkStore& store,
                             Tally& tally);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_REVISE_H_

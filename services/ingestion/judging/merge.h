// Joins arriving rows with stored ones, one instant of one animal at a time.

#ifndef MISA_SERVICES_INGESTION_JUDGING_MERGE_H_
#define MISA_SERVICES_INGESTION_JUDGING_MERGE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"

#include "services/ingestion/rows/row.h"

namespace misa::ingestion {

// A row from a file or a live call.
struct Arrival {
  // For a stored row that moves to another animal.
  static constexpr int kNoFile = -1;

  Row row;
  int file = 0;                        // Its file's place in the upload.
  absl::Span<const int> file_columns;  // The numbers of that file's other columns.
};

// A row on its way through a write.
struct Entry {
  bool changed() const { return altered || stored_verdict != row.verdict; }

  Row row;
  std::optional<Verdict> stored_verdict;  // Absent for a new row.
  bool altered = false;                   // In anything but its verdict.
  bool arrived = false;                   // This write brought it, perhaps not for the first time.
};

// Whether `a` is the more accurate of two rows, or as accurate and the fuller.
bool IsBetterCopy(const Row& a, const Row& b);

// Moves `arrivals` into `entries`. An arrival updates the entry that has its event id or, where
// either has none, its place. Each file claims an entry only once, so its own repeats are kept as
// rows of their own, and merging the same arrivals again changes nothing.
void MergeInstant(absl::Span<Arrival> arrivals, std::vector<Entry>& entries);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_JUDGING_MERGE_H_

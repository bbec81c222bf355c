#include "services/ingestion/writing/live.h"

#include <algorithm>
#include <utility>

#include "common/base/random_id.h"
#include "services/ingestion/judging/speed_limits.h"
#include "services/ingestion/rows/cells.h"
#include "services/ingestion/storage/tracks.h"
#include "services/ingestion/writing/revise.h"

namespace misa::ingestion {
namespace {

class TransactionChunks final : public ChunkStore {
 public:
  explicit TransactionChunks(Sql& sql) : sql_(sql) {}

  absl::StatusOr<std::vector<Row>> Load(std::string_view chunk_id) override {
    return tracks::ReadChunk(sql_, chunk_id, Cells::kRead);
  }

  absl::Status Save(std::string chunk_id, std::vector<Row> rows) override {
    ABSL_ASSIGN_OR_RETURN(const EncodedChunk chunk, EncodeChunk(rows));
    return tracks::AddBlob(sql_, chunk_id, chunk);
  }

 private:
  Sql& sql_;
};

// Merges the first of `rows` and those near it, and returns how many that was. Taking the rows in
// such clusters spares the chunks between a very late fix and a fresh one.
absl::StatusOr<size_t> AddCluster(Sql& sql, const AnimalRecord& animal, double limit_kmh,
                                  absl::Span<const Row> rows, LiveOutcome& outcome) {
  const int64_t first_ms = rows.front().time_ms;
  ABSL_ASSIGN_OR_RETURN(Slice slice, tracks::LoadSlice(sql, animal.uid, {first_ms, first_ms}));
  if (slice.cut_at_end) {
    const int64_t end_ms = slice.chunks.back().times.end_ms;
    rows = rows.first(std::ranges::upper_bound(rows, end_ms, {}, &Row::time_ms) - rows.begin());
    ABSL_ASSIGN_OR_RETURN(slice,
                          tracks::LoadSlice(sql, animal.uid, {first_ms, rows.back().time_ms}));
  }
  size_t next = 0;
  const auto next_arrival = [&](Arrival& arrival) {
    if (next == rows.size()) return false;
    arrival = {.row = rows[next++]};
    return true;
  };
  TransactionChunks store(sql);
  ABSL_ASSIGN_OR_RETURN(
      const Slice revised,
      Revise(slice,
             {.animal = animal, .limit_kmh = limit_kmh, .next_arrival = next_arrival, .live = true},
             store, outcome.tally));
  outcome.replaced_chunks |= revised.chunks != slice.chunks;
  if (revised.chunks != slice.chunks || revised.tail != slice.tail) {
    ABSL_RETURN_IF_ERROR(tracks::Replace(sql, animal.uid, slice, revised));
  }
  return rows.size();
}

}  // namespace

absl::Status AdoptColumns(Sql& sql, StudyRecord& study, LiveFixes& fixes) {
  if (fixes.columns.empty()) return absl::OkStatus();
  const size_t count_before = study.columns.size();
  std::vector<int> numbers;
  for (const std::string& name : std::exchange(fixes.columns, {})) {
    ABSL_ASSIGN_OR_RETURN(numbers.emplace_back(), NumberColumn(name, study.columns));
  }
  for (Row& row : fixes.rows) row.cells = RenumberCells(row.cells, numbers);
  return study.columns.size() == count_before ? absl::OkStatus() : catalog::SaveStudy(sql, study);
}

absl::StatusOr<LiveOutcome> AddLiveFixes(Sql& sql, const StudyRecord& study,
                                         const LiveFixes& fixes) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<AnimalRecord> stored,
                        catalog::LoadAnimal(sql, study, fixes.animal));
  AnimalRecord animal = stored ? *stored : AnimalRecord{.uid = RandomId(), .id = fixes.animal};
  animal.EnsureDeployment(fixes.tag);
  LiveOutcome outcome{.animal_uid = animal.uid, .animal_changed = animal != stored};
  if (outcome.animal_changed) {
    ABSL_RETURN_IF_ERROR(catalog::SaveAnimal(sql, study, animal));
  }

  const double limit_kmh = SpeedLimitFor(animal.taxon, study.max_speed_kmh).kmh;
  for (absl::Span<const Row> rows = fixes.rows; !rows.empty();) {
    ABSL_ASSIGN_OR_RETURN(const size_t count, AddCluster(sql, animal, limit_kmh, rows, outcome));
    rows.remove_prefix(count);
  }
  return outcome;
}

}  // namespace misa::ingestion

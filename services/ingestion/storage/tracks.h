// Reads and writes animals' rows, within the caller's transaction. An animal's track is its chunks
// in order of time, and then its tail.

#ifndef MISA_SERVICES_INGESTION_STORAGE_TRACKS_H_
#define MISA_SERVICES_INGESTION_STORAGE_TRACKS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/ingestion/storage/catalog.h"
#include "services/ingestion/storage/chunk.h"

namespace misa::ingestion {

// An unbroken stretch of a track.
struct Slice {
  std::vector<ChunkInfo> chunks;
  std::vector<Row> tail;      // Empty if it is cut at the end.
  bool cut_at_start = false;  // The track may go on before it.
  bool cut_at_end = false;
};

enum class Cells { kSkip, kRead };

namespace tracks {

// The chunks that overlap `range`, in order.
absl::StatusOr<std::vector<ChunkInfo>> ListChunks(Sql& sql, std::string_view animal_uid,
                                                  TimeRange range);
absl::StatusOr<std::vector<Row>> ReadChunk(Sql& sql, std::string_view chunk_id, Cells cells);
absl::StatusOr<std::vector<Row>> ReadTail(Sql& sql, std::string_view animal_uid);

// Calls `visit` with all rows in `range`, a chunk at a time, until it returns false. Skips the
// chunks that are not `wanted`.
absl::Status Scan(Sql& sql, std::string_view animal_uid, TimeRange range, Cells cells,
                  absl::FunctionRef<bool(const ChunkInfo&)> wanted,
                  absl::FunctionRef<absl::StatusOr<bool>(absl::Span<Row>)> visit);

// Calls `visit` with each usable fix in `range`, in order of time.
absl::Status ScanFixes(Sql& sql, std::string_view animal_uid, TimeRange range, Cells cells,
                       absl::FunctionRef<absl::Status(const Row&)> visit);

// The totals of the rows up to `end_ms`. Decodes one chunk at most.
absl::StatusOr<Totals> TotalsUntil(Sql& sql, std::string_view animal_uid, int64_t end_ms);

// The rows in `range`, with enough on each side to judge any change within it.
absl::StatusOr<Slice> LoadSlice(Sql& sql, std::string_view animal_uid, TimeRange range);

// Stores a blob that no reader sees until Replace() names it. Until then it is loose.
absl::Status AddBlob(Sql& sql, std::string_view chunk_id, const EncodedChunk& chunk);

// Puts `after` in the place of `before`, which must be as stored, and updates the animal's totals.
// The chunks that leave the track become loose.
absl::Status Replace(Sql& sql, std::string_view animal_uid, const Slice& before,
                     const Slice& after);

// Deletes a few loose blobs that nothing holds, and returns whether there may be more.
absl::StatusOr<bool> DeleteLooseBlobs(Sql& sql);

}  // namespace tracks
}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_STORAGE_TRACKS_H_

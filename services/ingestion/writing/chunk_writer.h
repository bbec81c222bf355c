#ifndef MISA_SERVICES_INGESTION_WRITING_CHUNK_WRITER_H_
#define MISA_SERVICES_INGESTION_WRITING_CHUNK_WRITER_H_

#include <cstdint>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/judging/merge.h"
#include "services/ingestion/storage/tracks.h"
#include "services/ingestion/writing/revise.h"

namespace misa::ingestion {

// A chunk is cut at this many rows, and may hold half as many again rather than leave a stub.
inline constexpr size_t kChunkRows = 2048;

// Rows with very long cells make shorter chunks.
inline constexpr size_t kMaxChunkCellBytes = 4 << 20;

// A longer tail is folded into the last chunk.
inline constexpr size_t kMaxTailRows = 256;

// Turns the judged rows of a slice back into a slice, and writes only the chunks that changed.
//
// Each old chunk heads a section, which runs to the start of the next. A section in which anything
// changed is cut into chunks afresh.
class ChunkWriter {
 public:
  // With `live`, new rows after the last chunk may stay in the tail.
  ChunkWriter(const Slice& before, bool live, ChunkStore& store);

  // In order of time.
  absl::Status Add(Entry&& entry);

  absl::StatusOr<Slice> Finish() &&;

 private:
  bool in_last_section() const { return section_ + 1 >= before_.chunks.size(); }
  absl::Status EndSection();
  // Saves the first `count` rows in hand as a chunk.
  absl::Status Cut(size_t count);

  const Slice& before_;
  const bool tail_may_change_;
  ChunkStore& store_;
  Slice after_;

  // The section in hand.
  size_t section_ = 0;
  std::vector<Row> rows_;
  size_t cell_bytes_ = 0;
  size_t stored_count_ = 0;  // Of its rows that were stored before.
  size_t tail_count_ = 0;    // Of its rows that are later than the slice's last chunk.
  bool rewrite_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_CHUNK_WRITER_H_

#include "services/ingestion/writing/chunk_writer.h"

#include <iterator>
#include <utility>

namespace misa::ingestion {

ChunkWriter::ChunkWriter(const Slice& before, bool live, ChunkStore& store)
    : before_(before),
      tail_may_change_(live && !before.cut_at_end),
      store_(store),
      after_{.cut_at_start = before.cut_at_start, .cut_at_end = before.cut_at_end} {}

absl::Status ChunkWriter::Add(Entry&& entry) {
  const int64_t time_ms = entry.row.time_ms;
  while (!in_last_section() && time_ms >= before_.chunks[section_ + 1].times.start_ms) {
    ABSL_RETURN_IF_ERROR(EndSection());
  }
  const bool in_tail = before_.chunks.empty() || time_ms > before_.chunks.back().times.end_ms;
  if (in_tail && ++tail_count_ > kMaxTailRows) rewrite_ = true;
  if (entry.changed() && !(in_tail && tail_may_change_)) rewrite_ = true;
  if (entry.stored_verdict) ++stored_count_;

  if (rewrite_ && !rows_.empty() && rows_.back().time_ms != time_ms) {
    if (cell_bytes_ >= kMaxChunkCellBytes) {
      ABSL_RETURN_IF_ERROR(Cut(rows_.size()));
    }
    if (rows_.size() >= kChunkRows * 3 / 2) {
      ABSL_RETURN_IF_ERROR(Cut(kChunkRows));
    }
  }
  cell_bytes_ += entry.row.cells.size();
  rows_.push_back(std::move(entry.row));
  return absl::OkStatus();
}

absl::StatusOr<Slice> ChunkWriter::Finish() && {
  do {
    ABSL_RETURN_IF_ERROR(EndSection());
  } while (section_ < before_.chunks.size());
  return std::move(after_);
}

absl::Status ChunkWriter::EndSection() {
  const ChunkInfo* chunk = before_.chunks.empty() ? nullptr : &before_.chunks[section_];
  const size_t count_before =
      (chunk ? chunk->totals.fix_count + chunk->totals.set_aside_count : 0) +
      (in_last_section() ? before_.tail.size() : 0);
  if (rewrite_ || stored_count_ != count_before) {
    if (!rows_.empty()) {
      ABSL_RETURN_IF_ERROR(Cut(rows_.size()));
    }
  } else {
    if (chunk != nullptr) after_.chunks.push_back(*chunk);
    after_.tail.assign(rows_.end() - tail_count_, rows_.end());
  }
  ++section_;
  rows_.clear();
  cell_bytes_ = stored_count_ = tail_count_ = 0;
  rewrite_ = false;
  return absl::OkStatus();
}

absl::Status ChunkWriter::Cut(size_t count) {
  while (count < rows_.size() && rows_[count].time_ms == rows_[count - 1].time_ms) ++count;
  std::vector<Row> chunk(std::make_move_iterator(rows_.begin()),
                         std::make_move_iterator(rows_.begin() + count));
  rows_.erase(rows_.begin(), rows_.begin() + count);
  for (const Row& row : chunk) cell_bytes_ -= row.cells.size();
  after_.chunks.push_back(DescribeChunk(chunk));
  return store_.Save(after_.chunks.back().id, std::move(chunk));
}

}  // namespace misa::ingestion

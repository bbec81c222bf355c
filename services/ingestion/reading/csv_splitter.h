// Splits delimited text into cells. Arrow's parser is no use here: it wants every row to be as wide
// as the first, and titles, remarks and footers are not.

#ifndef MISA_SERVICES_INGESTION_READING_CSV_SPLITTER_H_
#define MISA_SERVICES_INGESTION_READING_CSV_SPLITTER_H_

#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// Some whole rows of a text.
class SplitRows {
 public:
  struct Row {
    int64_t line = 0;  // Of its start, counted from 0.
    size_t first_cell = 0;
    size_t cell_count = 0;
  };

  // Splits as many rows as `text` holds with their line ends, which may be LF, CRLF or CR. The
  // cells borrow from `text`, and an empty line is no row.
  //
  // A quote counts only at the start of a cell. A bare NA is blank, as in R, and an apostrophe that
  // guards a formula is taken off. If `separator` is a space, a run of them counts as one.
  SplitRows(std::string_view text, char separator);

  const std::vector<Row>& rows() const { return rows_; }
  TextRow CellsOf(const Row& row) const { return {&cells_[row.first_cell], row.cell_count}; }

  // How much of the text those rows take.
  size_t byte_count() const { return byte_count_; }
  int64_t line_count() const { return line_count_; }

  // Whether it stopped at a quote that swallows lines and then ends within a cell.
  bool met_stray_quote() const { return met_stray_quote_; }

 private:
  // Returning an optional from each cell stalls the processor.
  static constexpr size_t kUnfinished = std::string_view::npos;

  // These add the cells that start at `at`. They give the place of the separator or line end that
  // follows them, or kUnfinished if the text ends too soon.
  size_t TakeRow(size_t at);
  size_t TakeQuotedCell(size_t at);

  // The first place from `at` on that holds a stop, or the end of a cell that has no quotes.
  size_t NextStop(size_t at) const;
  size_t NextCellEnd(size_t at) const;

  const char separator_;
  const std::string_view text_;  // With a line end last, so that no search runs off it.
  // A bit for each byte, set for separators, quotes and line ends. Cells are then found by counting
  // bits, where a look at each byte would end in a mispredicted branch for each cell.
  const std::vector<uint64_t> stops_;
  int64_t inner_line_count_ = 0;  // Of line ends within the quotes of the current row.

  std::vector<Row> rows_;
  std::vector<std::string_view> cells_;
  std::forward_list<std::string> rewritten_;  // The cells that are no piece of the text.
  size_t byte_count_ = 0;
  int64_t line_count_ = 0;
  bool met_stray_quote_ = false;
};

int64_t CountLineEnds(std::string_view text);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_CSV_SPLITTER_H_

#include "services/ingestion/reading/csv_parser.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "arrow/csv/parser.h"
#include "arrow/util/utf8.h"
#include "utf8_validity.h"

#include "common/base/csv.h"
#include "services/ingestion/reading/file_error.h"
#include "services/ingestion/rows/cells.h"

namespace misa::ingestion {
namespace {

// Large enough that a thread for each block costs little.
constexpr size_t kBlockBytes = 512 << 10;
constexpr int kMaxCellsPerBlock = 1 << 16;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kSaveAsCsv = "Save it as CSV with commas, in UTF-8.";

struct OtherFormat {
  std::string_view start;
  std::string_view name;
};

constexpr auto kOtherFormats = std::to_array<OtherFormat>({
    {"PK\x03\x04", "a zip archive, such as .zip, .xlsx or .kmz"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook"},
    {"\xff\xfe", "UTF-16 text"},
    {"\xfe\xff", "UTF-16 text"},
    {"PAR1", "Parquet"},
    {"SQLite format", "a SQLite database or a GeoPackage"},
    {"\x1f\x8b", "gzip within gzip"},
    {"BZh9", "compressed with bzip2"},
    {"\xfd\x37zXZ", "compressed with xz"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd"},
    {"<", "XML or HTML, such as GPX, KML or a web page"},
    {"{", "JSON"},
});

int64_t CountLineEnds(std::string_view text) {
  const char end = absl::StrContains(text, '\n') ? '\n' : '\r';
  int64_t count = 0;
  for (size_t at = text.find(end); at != std::string_view::npos; at = text.find(end, at + 1)) {
    ++count;
  }
  return count;
}

std::string_view ToText(const uint8_t* data, uint32_t size) {
  return WithoutFormulaGuard({reinterpret_cast<const char*>(data), size});
}

// Some whole rows of a file.
struct Block {
  // Fills `cells` from the parser.
  void CollectCells() {
    const int width = parser->num_cols();
    cells.resize(parser->num_rows() * width);
    for (int column = 0; column < width; ++column) {
      size_t next = column;
      std::ignore =
          parser->VisitColumn(column, [&](const uint8_t* data, uint32_t size, bool quoted) {
            const std::string_view text = ToText(data, size);
            if (quoted || text != "NA") cells[next] = text;
            next += width;
            return arrow::Status::OK();
          });
    }
  }

  int64_t LineOf(size_t first_cell) const {
    int64_t row = first_cell / parser->num_cols();
    for (const int64_t skipped : skipped_rows) row += skipped <= row ? 1 : 0;
    int64_t line = first_line + row;
    for (size_t cell = 0; cell < first_cell; ++cell) line += CountLineEnds(cells[cell]);
    return line;
  }

  int64_t first_line = 0;
  std::unique_ptr<arrow::csv::BlockParser> parser;
  std::vector<int64_t> skipped_rows;    // Those of nothing but spaces, counted from 0.
  std::vector<std::string_view> cells;  // Row by row. They borrow from the parser.
};

absl::Status ReadRows(const Header& header, const Block& block, TableReader& reader) {
  const size_t width = header.columns.size();
  for (size_t start = 0; start < block.cells.size(); start += width) {
    const TextRow row(&block.cells[start], width);
    if (std::ranges::all_of(row, &std::string_view::empty)) continue;
    if (std::ranges::equal(row, header.columns)) continue;  // Two exports were joined.
    ABSL_ASSIGN_OR_RETURN(const std::optional<CellFault> fault, reader.Read(row));
    if (!fault) continue;
    return FileError({header.file, block.LineOf(start), header.columns[fault->column]},
                     absl::StrCat(Quoted(row[fault->column]), " ", fault->cause), fault->reason);
  }
  return absl::OkStatus();
}

absl::Status CheckSeparator(const Header& header) {
  for (const auto& [separator, name] :
       {std::pair{';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}}) {
    if (header.columns.size() == 1 && absl::StrContains(header.columns.front(), separator)) {
      return FileError({header.file, header.line},
                       absl::StrCat("the cells are separated by ", name, ". ", kSaveAsCsv));
    }
  }
  return absl::OkStatus();
}

}  // namespace

CsvParser::CsvParser(std::string file, TableReaderFactory make_reader)
    : make_reader_(std::move(make_reader)), header_{.file = std::move(file)} {}

absl::Status CsvParser::Add(std::string_view text) {
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, kBlockBytes);
    const size_t blocks_before = pending_.size() / kBlockBytes;
    pending_.append(piece);
    text.remove_prefix(piece.size());
    if (pending_.size() / kBlockBytes > blocks_before) {
      ABSL_RETURN_IF_ERROR(ParsePending());
    }
  }
  return absl::OkStatus();
}

absl::Status CsvParser::Finish() {
  pending_.push_back('\n');
  ABSL_RETURN_IF_ERROR(ParsePending());
  ABSL_RETURN_IF_ERROR(AwaitReader());
  if (!absl::StripAsciiWhitespace(pending_).empty()) {
    return FileError({header_.file, line_},
                     "a quote opens and never closes. Mend it, or copy the file again if it was "
                     "cut off.");
  }
  if (!reader_) return FileError({header_.file}, "it is empty. Check the download.");
  return absl::OkStatus();
}

absl::Status CsvParser::ParsePending() {
  std::string_view text = pending_;
  if (!reader_) {
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    for (const auto& [start, name] : kOtherFormats) {
      if (!text.starts_with(start)) continue;
      return FileError({header_.file},
                       absl::StrCat("it is ", name, ", which MISA cannot read yet. ", kSaveAsCsv));
    }
  }
  const size_t held_back = text.ends_with('\r') ? 1 : 0;  // A line feed may follow.
  while (text.size() > held_back) {
    const std::string_view block = text.substr(0, text.size() - held_back);
    ABSL_ASSIGN_OR_RETURN(const size_t size, reader_ ? ParseRows(block) : ParseHeader(block));
    if (size == 0) break;
    line_ += CountLineEnds(text.substr(0, size));
    text.remove_prefix(size);
  }
  if (text.size() > kMaxRowBytes) {
    return FileError({header_.file, line_},
                     "the row is longer than the limit of 1 MiB. Look for a quote that never "
                     "closes, and check that the file is CSV.",
                     "ROW_TOO_LONG");
  }
  pending_.erase(0, pending_.size() - text.size());
  return absl::OkStatus();
}

absl::StatusOr<size_t> CsvParser::ParseHeader(std::string_view text) {
  const size_t blank_size = std::min(text.find_first_not_of("\r\n"), text.size());
  if (blank_size > 0) return blank_size;
  arrow::csv::BlockParser parser(arrow::csv::ParseOptions::Defaults(), /*num_cols=*/-1,
                                 /*first_row=*/-1, /*max_num_rows=*/1);
  uint32_t size = 0;
  if (!parser.Parse(text, &size).ok() || parser.num_rows() == 0) return 0;
  ABSL_RETURN_IF_ERROR(CheckEncoding(text.substr(0, size)));
  header_.line = line_;
  if (parser.num_cols() > kMaxColumnCount) {
    return FileError({header_.file, line_},
                     absl::StrCat("it has more than the limit of ", kMaxColumnCount,
                                  " columns. Remove those that you do not need."),
                     "TOO_MANY_COLUMNS");
  }
  std::ignore = parser.VisitLastRow([&](const uint8_t* data, uint32_t length, bool) {
    header_.columns.emplace_back(absl::StripAsciiWhitespace(ToText(data, length)));
    return arrow::Status::OK();
  });
  ABSL_RETURN_IF_ERROR(CheckSeparator(header_));
  ABSL_ASSIGN_OR_RETURN(reader_, make_reader_(header_));
  return size;
}

absl::StatusOr<size_t> CsvParser::ParseRows(std::string_view text) {
  const int width = static_cast<int>(header_.columns.size());
  Block block{.first_line = line_};
  absl::Status ragged;
  auto options = arrow::csv::ParseOptions::Defaults();
  options.ignore_empty_lines = false;  // So that rows can be counted back into lines.
  options.invalid_row_handler = [&](const arrow::csv::InvalidRow& row) {
    if (absl::StripAsciiWhitespace(row.text).empty()) {
      block.skipped_rows.push_back(row.number);
      return arrow::csv::InvalidRowResult::Skip;
    }

    ragged = FileError(
        {header_.file, line_ + CountLineEnds(text.substr(0, row.text.data() - text.data()))},
        absl::StrCat(
            "the row ", Quoted(row.text), " has ", row.actual_columns,
            " cells, and the header has ", width,
            ". Look for a stray comma or quote, or copy the file again if it was cut off."));
    return arrow::csv::InvalidRowResult::Error;
  };
  block.parser = std::make_unique<arrow::csv::BlockParser>(options, width, /*first_row=*/0,
                                                           kMaxCellsPerBlock / width);
  uint32_t size = 0;
  const bool parsed = block.parser->Parse(text, &size).ok();
  if (parsed && size == 0) return 0;
  if (parsed) block.CollectCells();
  ABSL_RETURN_IF_ERROR(AwaitReader());  // Its fault would be the earlier one.
  if (!parsed) return ragged.ok() ? absl::InternalError("The CSV parser failed.") : ragged;
  ABSL_RETURN_IF_ERROR(CheckEncoding(text.substr(0, size)));
  reading_ = std::async(std::launch::async, [this, block = std::move(block)] {
    return ReadRows(header_, block, *reader_);
  });
  return size;
}

absl::Status CsvParser::CheckEncoding(std::string_view text) const {
  // Arrow's check is much the faster once there is one accent, but does not say where it failed.
  arrow::util::InitializeUTF8();
  if (arrow::util::ValidateUTF8(text) && !absl::StrContains(text, '\0')) return absl::OkStatus();
  const size_t good_size = std::min(utf8_range::SpanStructurallyValid(text), text.find('\0'));
  const std::string_view good = text.substr(0, good_size);
  const std::string_view cell = good.substr(good.find_last_of(",\r\n") + 1);
  return FileError(
      {header_.file, line_ + CountLineEnds(good)},
      absl::StrCat("the byte 0x", absl::Hex(static_cast<uint8_t>(text[good_size]), absl::kZeroPad2),
                   " after ", Quoted(cell), " is not UTF-8 text. ", kSaveAsCsv));
}

absl::Status CsvParser::AwaitReader() {
  return reading_.valid() ? reading_.get() : absl::OkStatus();
}

}  // namespace misa::ingestion

#include "services/ingestion/reading/csv_parser.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "services/ingestion/reading/csv_splitter.h"
#include "services/ingestion/reading/file_error.h"

namespace misa::ingestion {
namespace {

// Large enough that a thread for each block costs little.
constexpr size_t kBlockBytes = 512 << 10;

struct Separator {
  char character;
  std::string_view name;
};

// Spaces come last, since any title has them.
constexpr auto kSeparators = std::to_array<Separator>(
    {{',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}, {' ', "spaces"}});

struct Block {
  Block(std::string whole_text, size_t size, char separator)
      : text(std::move(whole_text)), rows(std::string_view(text).substr(0, size), separator) {}

  const std::string text;
  const SplitRows rows;
};

// How well a line, with its end, serves as a header when it is split at `separator`.
HeaderScore ScoreLine(const TableScanner& scanner, const std::string& line, char separator) {
  if (!absl::StrContains(line, separator)) return {};
  const SplitRows split(line, separator);
  if (split.rows().empty()) return {};
  return scanner.Score(split.CellsOf(split.rows().front()));
}

}  // namespace

CsvParser::CsvParser(TableScanner& scanner, std::string given_encoding)
    : scanner_(scanner), decoder_(std::move(given_encoding)) {}

absl::Status CsvParser::Add(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kBlockBytes);
    bytes.remove_prefix(piece.size());
    ABSL_RETURN_IF_ERROR(CheckDecoded(decoder_.Add(piece, pending_)));
    if (pending_.size() >= parsed_at_size_ + kBlockBytes) {
      ABSL_RETURN_IF_ERROR(ParsePending(/*at_end=*/false));
    }
  }
  return absl::OkStatus();
}

absl::Status CsvParser::Finish() {
  ABSL_RETURN_IF_ERROR(CheckDecoded(decoder_.Finish(pending_)));
  if (pending_.ends_with('\x1a')) pending_.pop_back();  // The end of a file, to DOS.
  ABSL_RETURN_IF_ERROR(ParsePending(/*at_end=*/true));
  if (pending_.empty()) return AwaitScanner();
  return Refuse(
      line_, "a quote opens and never closes. Mend it, or copy the file again if it was cut off.");
}

absl::Status CsvParser::ParsePending(bool at_end) {
  const bool lacks_line_end =
      at_end && !pending_.empty() && !pending_.ends_with('\n') && !pending_.ends_with('\r');
  if (lacks_line_end) pending_.push_back('\n');
  if (!separator_) separator_ = FindSeparator();
  const size_t size =
      pending_.size() - (!at_end && pending_.ends_with('\r') ? 1 : 0);  // LF may follow.
  auto block = std::make_unique<const Block>(std::move(pending_), size, *separator_);
  pending_.clear();
  if (!at_end) pending_.reserve(2 * kBlockBytes);
  pending_.append(block->text, block->rows.byte_count());
  parsed_at_size_ = pending_.size();
  const bool met_stray_quote = block->rows.met_stray_quote();
  const int64_t first_line = std::exchange(line_, line_ + block->rows.line_count());

  ABSL_RETURN_IF_ERROR(AwaitScanner());
  scanning_ = std::async(
      at_end ? std::launch::deferred : std::launch::async,
      [this, first_line, may_be_cut = lacks_line_end && pending_.empty(),
       block = std::move(block)]() -> absl::Status {
        for (const SplitRows::Row& row : block->rows.rows()) {
          const bool is_cut = may_be_cut && &row == &block->rows.rows().back();
          ABSL_RETURN_IF_ERROR(scanner_.Add(block->rows.CellsOf(row), first_line + row.line,
                                            is_cut ? RowEnd::kEndOfFile : RowEnd::kLineEnd));
        }
        return absl::OkStatus();
      });
  if (met_stray_quote) {
    return Refuse(line_, "a quote opens and never closes at the end of a cell. Mend it.");
  }
  if (pending_.size() <= kMaxRowBytes) return absl::OkStatus();
  return Refuse(
      line_,
      "the row is longer than the limit of 1 MiB. Look for a quote that never closes, and "
      "check that the file is a table.",
      "ROW_TOO_LONG");
}

char CsvParser::FindSeparator() const {
  std::pair<int, char> best = {0, ','};
  const absl::Span<const Separator> all = kSeparators;
  for (const absl::Span<const Separator> tried : {all.first(all.size() - 1), all.last(1)}) {
    int line_count = 0;
    for (const std::string_view line :
         absl::StrSplit(pending_, absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
      if (++line_count > kMaxPreambleRows) break;
      const std::string text = absl::StrCat(line, "\n");
      for (const Separator& separator : tried) {
        const HeaderScore score = ScoreLine(scanner_, text, separator.character);
        if (score.is_header) return separator.character;
        if (separator.character != ' ' && score.field_count > best.first) {
          best = {score.field_count, separator.character};
        }
      }
    }
  }
  return best.second;
}

absl::Status CsvParser::CheckDecoded(const absl::Status& decoded) {
  if (decoded.ok()) return decoded;
  ABSL_RETURN_IF_ERROR(ParsePending(/*at_end=*/false));
  return Refuse(line_ + CountLineEnds(pending_), decoded.message());
}

absl::Status CsvParser::Refuse(int64_t line, std::string_view cause, std::string_view reason) {
  ABSL_RETURN_IF_ERROR(AwaitScanner());
  if (reason == kUnreadableRow && !scanner_.has_header()) reason = kNoTrackColumns;
  return FileError({scanner_.file(), line}, cause, reason);
}

absl::Status CsvParser::AwaitScanner() {
  return scanning_.valid() ? scanning_.get() : absl::OkStatus();
}

std::vector<std::string> CsvParser::Assumptions() const {
  std::vector<std::string> assumptions;
  if (const std::string& encoding = decoder_.encoding(); !encoding.empty()) {
    assumptions.push_back(absl::StrCat(
        "The text is in ", encoding, ".",
        encoding.starts_with("UTF") ? "" : " If names look wrong, give its --encoding."));
  }
  if (separator_.value_or(',') != ',') {
    const auto* separator = std::ranges::find(kSeparators, *separator_, &Separator::character);
    assumptions.push_back(absl::StrCat("Cells are separated by ", separator->name, "."));
  }
  return assumptions;
}

}  // namespace misa::ingestion

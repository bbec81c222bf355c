#include "services/ingestion/reading/csv_splitter.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

#include "common/base/csv.h"

namespace misa::ingestion {

SplitRows::SplitRows(std::string_view text, char separator) : separator_(separator) {
  // With a line end last, no scan for the end of a cell can run off the text.
  rest_ = text.substr(0, text.find_last_of("\r\n") + 1);
  const size_t size = rest_.size();
  cells_.reserve(size / 8);
  while (!rest_.empty()) {
    const size_t first_cell = cells_.size();
    inner_line_count_ = 0;
    if (!TakeRow()) break;
    rows_.push_back({line_count_, first_cell, cells_.size() - first_cell});
    line_count_ += 1 + inner_line_count_;
    byte_count_ = size - rest_.size();
  }
}

bool SplitRows::TakeRow() {
  const size_t first_cell = cells_.size();
  while (true) {
    size_t spaces = 0;
    while (rest_[spaces] == ' ') ++spaces;
    if (rest_[spaces] == '"') {
      rest_.remove_prefix(spaces + 1);
      if (!TakeQuotedCell()) return false;
    } else {
      if (separator_ == ' ') rest_.remove_prefix(spaces);
      const std::string_view cell = TakeBareText();
      if (separator_ != ' ' || !cell.empty() || cells_.size() == first_cell) {
        cells_.push_back(cell == "NA" ? std::string_view() : WithoutFormulaGuard(cell));
      }
    }
    const char end = rest_.front();
    rest_.remove_prefix(1);
    if (end == separator_) continue;
    if (end == '\r' && rest_.starts_with('\n')) rest_.remove_prefix(1);
    return true;
  }
}

std::string_view SplitRows::TakeBareText() {
  const char separator = separator_;
  std::string_view::iterator end = rest_.begin();
  while (*end != separator && *end != '\n' && *end != '\r') ++end;
  const std::string_view text(rest_.begin(), end);
  rest_.remove_prefix(text.size());
  return text;
}

bool SplitRows::TakeQuotedCell() {
  size_t end = 0;
  bool has_quotes = false;
  bool has_lines = false;
  for (; end < rest_.size(); ++end) {
    const char c = rest_[end];
    if (c > '"') continue;
    has_lines |= c == '\n' || c == '\r';
    if (c != '"') continue;
    if (rest_[end + 1] != '"') break;
    has_quotes = true;
    ++end;
  }
  if (end == rest_.size()) return false;
  std::string_view cell = rest_.substr(0, end);
  rest_.remove_prefix(end + 1);
  const std::string_view tail = absl::StripTrailingAsciiWhitespace(TakeBareText());
  if (has_lines) {
    met_stray_quote_ = !tail.empty();
    if (met_stray_quote_) return false;
    inner_line_count_ += CountLineEnds(cell);
  }
  if (has_quotes || !tail.empty()) {
    cell = rewritten_.emplace_front(absl::StrReplaceAll(cell, {{"\"\"", "\""}})).append(tail);
  }
  cells_.push_back(WithoutFormulaGuard(cell));
  return true;
}

int64_t CountLineEnds(std::string_view text) {
  int64_t count = std::ranges::count(text, '\n');
  for (size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    count += text.substr(at + 1).starts_with('\n') ? 0 : 1;
  }
  return count;
}

}  // namespace misa::ingestion

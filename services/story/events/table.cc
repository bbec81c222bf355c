#include "services/story/events/table.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace misa::story {
namespace {

// Takes one cell from the front, and leaves what ends it. Empty if its quote is never closed.
std::optional<std::string> TakeCell(std::string_view& text, char delimiter) {
  std::string cell;
  while (text.starts_with(' ')) text.remove_prefix(1);
  for (int part = 0; absl::ConsumePrefix(&text, "\""); ++part) {
    const size_t close = text.find('"');
    if (close == std::string_view::npos) return std::nullopt;
    absl::StrAppend(&cell, part > 0 ? "\"" : "", text.substr(0, close));
    text.remove_prefix(close + 1);
  }
  const std::array ends = {delimiter, '\n'};
  const size_t end = std::ranges::find_first_of(text, ends) - text.begin();
  cell += text.substr(0, end);
  text.remove_prefix(end);
  return cell;
}

}  // namespace

absl::StatusOr<std::vector<TableRow>> SplitTable(std::string_view text, char delimiter) {
  std::vector<TableRow> rows;
  for (int line_number = 1; !text.empty(); ++line_number) {
    TableRow row{.line_number = line_number};
    do {
      const std::optional<std::string> cell = TakeCell(text, delimiter);
      if (!cell) return InvalidDocument(line_number, "A quote is never closed.");
      line_number += static_cast<int>(std::ranges::count(*cell, '\n'));
      row.cells.emplace_back(absl::StripAsciiWhitespace(*cell));
    } while (absl::ConsumePrefix(&text, {&delimiter, 1}));
    absl::ConsumePrefix(&text, "\n");
    if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(std::move(row));
  }
  return rows;
}

absl::Status InvalidDocument(int line_number, std::string_view fault) {
  return InvalidArgument(
      "INVALID_DOCUMENT",
      absl::StrCat(line_number > 0 ? absl::StrCat("Line ", line_number, ": ") : "", fault));
}

}  // namespace misa::story

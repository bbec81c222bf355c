#include "common/console/table.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace misa::console {
namespace {

int CharacterCount(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string Table::ToString() const {
  std::vector<std::string> lines(rows_.size());
  for (size_t column = 0; column < rows_.front().size(); ++column) {
    int width = 0;
    for (const auto& row : rows_) width = std::max(width, CharacterCount(row.at(column)));
    const bool numeric = std::ranges::all_of(rows_ | std::views::drop(1), [&](const auto& row) {
      return row[column].find_first_not_of("0123456789.,-%") == std::string::npos;
    });
    for (size_t i = 0; i < rows_.size(); ++i) {
      const std::string cell = absl::StrReplaceAll(rows_[i][column], {{"\n", " "}});
      const std::string padding(width - CharacterCount(cell), ' ');
      absl::StrAppend(&lines[i], numeric ? padding + cell : cell + padding, "  ");
    }
  }
  for (std::string& line : lines) absl::StripTrailingAsciiWhitespace(&line);
  return absl::StrJoin(lines, "\n");
}

}  // namespace misa::console

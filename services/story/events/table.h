// Splits a small table's text into cells.

#ifndef MISA_SERVICES_STORY_EVENTS_TABLE_H_
#define MISA_SERVICES_STORY_EVENTS_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"

namespace misa::story {

struct TableRow {
  int line_number = 0;             // Where it starts, counted from 1.
  std::vector<std::string> cells;  // With no space at either end.
};

// As RFC 4180 has it, for text whose lines end in "\n". Leaves out rows in which every cell is
// empty. Fails with INVALID_DOCUMENT if a quote is never closed.
absl::StatusOr<std::vector<TableRow>> SplitTable(std::string_view text, char delimiter);

// The error for a fault in a user's file. A `line_number` of 0 stands for the whole of it.
absl::Status InvalidDocument(int line_number, std::string_view fault);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_EVENTS_TABLE_H_

#ifndef MISA_COMMON_CONSOLE_TABLE_H_
#define MISA_COMMON_CONSOLE_TABLE_H_

#include <string>
#include <utility>
#include <vector>

namespace misa::console {

// Text in columns. A column that holds only numbers and blanks is aligned to the right.
class Table {
 public:
  explicit Table(std::vector<std::string> headings) { rows_.push_back(std::move(headings)); }

  // Takes as many cells as there are headings.
  void Add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  // With no line end after the last row.
  std::string ToString() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace misa::console

#endif  // MISA_COMMON_CONSOLE_TABLE_H_

// Small parts of the files that commands write for other programs.

#ifndef MISA_CLI_EXPORT_H_
#define MISA_CLI_EXPORT_H_

#include <cerrno>
#include <iostream>
#include <string>
#include <string_view>

#include "absl/strings/str_format.h"

#include "common/base/status.h"

namespace misa::cli {

// Writes to standard output unchanged, where console::Say() would tidy the text.
inline absl::Status PrintFile(std::string_view text) {
  if (std::cout << text << std::flush) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "Cannot write the export");
}

inline std::string NumberCell(double number, int decimal_count = 2) {
  return absl::StrFormat("%.*f", decimal_count, number);
}

inline std::string TruthCell(bool truth) { return truth ? "true" : "false"; }

}  // namespace misa::cli

#endif  // MISA_CLI_EXPORT_H_

// `misa import`.

#ifndef MISA_CLI_COMMANDS_IMPORT_H_
#define MISA_CLI_COMMANDS_IMPORT_H_

#include <string>
#include <vector>

#include "cli/session.h"
#include "common/base/status.h"
#include "misa/v1/imports.pb.h"

namespace misa::cli {

struct ImportFlags {
  std::vector<std::string> files;  // "-" is standard input.
  std::vector<std::string> references;
  v1::ImportFilesRequest settings;  // All but the study, which Import() chooses.
  bool create = false;              // Whether a live import may make its study.
};

// Fails, naming it, if a file cannot be opened.
absl::Status CheckReadable(const ImportFlags& flags);

// Into the session's study. If it names none, a live import goes into the only one, and any other
// into the one that the first file names.
absl::Status Import(const Session& session, const ImportFlags& flags);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_IMPORT_H_

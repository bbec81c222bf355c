// `misa field sync`.

#ifndef MISA_CLI_COMMANDS_FIELD_SYNC_H_
#define MISA_CLI_COMMANDS_FIELD_SYNC_H_

#include <map>
#include <set>
#include <string>

#include "absl/time/time.h"

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

struct SyncFlags {
  std::string address;  // Of the main server's gateway.
  std::string study;    // Its name there, if that differs.
  bool create = false;
};

// By animal, the times of the fixes that a pack brought to the session's study.
using PackedTimes = std::map<std::string, std::set<absl::Time>>;
absl::StatusOr<PackedTimes> ReadPackedTimes(const Session& session);

// Sends a study's rows from the session's MISA to the main server, in small batches of which each
// is stored whole or not at all. It keeps no record of what it sent, which could be wrong after a
// crash or a restored backup. It asks the server what it has.
absl::Status SyncField(const Session& session, const SyncFlags& flags);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_FIELD_SYNC_H_

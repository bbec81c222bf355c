// The commands that keep studies current from Movebank. Each prints for people, or JSON.

#ifndef MISA_CLI_COMMANDS_MOVEBANK_H_
#define MISA_CLI_COMMANDS_MOVEBANK_H_

#include <cstdint>
#include <string>

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

struct MovebankFlags {
  int64_t movebank_id = 0;
  std::string every;         // As ParseInterval() reads it; empty for the default.
  std::string accept_terms;  // The digest of terms that the user has read and accepts.
  bool full = false;
  bool detach = false;
};

// These three wait for the sync unless told to detach, and fail if it does. Where Movebank wants
// terms accepted they show them, and accept only on a "yes" at the terminal or with their digest.
absl::Status AddMovebankStudy(const Session& session, const MovebankFlags& flags);
absl::Status SyncMovebankStudy(const Session& session, const MovebankFlags& flags);
absl::Status AcceptMovebankTerms(const Session& session, const MovebankFlags& flags);

absl::Status ListMovebankStudies(const Session& session);
absl::Status ShowMovebankStatus(const Session& session);
absl::Status RemoveMovebankStudy(const Session& session);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_MOVEBANK_H_

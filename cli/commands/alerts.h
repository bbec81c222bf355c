// The commands about anomalies and alerts. Each prints its own result.

#ifndef MISA_CLI_COMMANDS_ALERTS_H_
#define MISA_CLI_COMMANDS_ALERTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

// anomalies.cc

absl::Status DetectAnomalies(const Session& session, const std::string& animal);

// An empty `animal` is all of them, and a `limit` of 0 is none.
absl::Status RankSeasons(const Session& session, const std::string& animal, int limit);

// alerts.cc

struct AlertFlags {
  std::string animal;
  bool all = false;
  bool csv = false;
};

struct ReviewFlags {
  std::vector<std::string> alerts;
  std::string fate;  // As the enum has it, but like "tag-dropped".
  std::string note;
};

struct WarningFlags {
  std::string area;
  double chance = 0.5;
  int days = 7;
  bool off = false;
};

// Waits a while for checks that are under way.
absl::Status ListAlerts(const Session& session, const AlertFlags& flags);

// `decision` is "acknowledged", "dismissed", "resolved" or "unspecified".
absl::Status ReviewAlerts(const Session& session, const std::string& decision,
                          const ReviewFlags& flags);

// Runs until it is interrupted, and carries on where it was after an outage.
absl::Status WatchAlerts(const Session& session, std::optional<int64_t> after_sequence);

absl::Status SetAreaWarning(const Session& session, const WarningFlags& flags);
absl::Status ListAreaWarnings(const Session& session);

// notify.cc

absl::Status ListDestinations(const Session& session);

// A webhook with no `secret_file` gets a new secret, which is printed.
absl::Status AddDestination(const Session& session, const std::string& address,
                            const std::string& secret_file);
absl::Status TestDestination(const Session& session, const std::string& id);
absl::Status RemoveDestination(const Session& session, const std::string& id);

// field_pack.cc

// An empty `path` is the study's name with ".misapack".
absl::Status WriteFieldPack(const Session& session, std::string path);

bool IsFieldPack(const std::string& path);

// Returns the study's name.
absl::StatusOr<std::string> LoadFieldPack(const Session& session, const std::string& path);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_ALERTS_H_

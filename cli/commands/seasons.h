// `misa seasons`.

#ifndef MISA_CLI_COMMANDS_SEASONS_H_
#define MISA_CLI_COMMANDS_SEASONS_H_

#include <optional>
#include <string>

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

struct SeasonFlags {
  std::string animal;
  bool stopovers = false;
  bool csv = false;
  bool geojson = false;
  std::string departure;
  std::string arrival;
};

struct ScaleFlags {
  std::optional<double> residence_days;
  std::optional<double> range_km;
  std::optional<double> stopover_days;
  std::optional<double> journey_km;
};

absl::Status ListSeasons(const Session& session, const SeasonFlags& flags);
// Sets those that are given, and shows all.
absl::Status SetSeasonScales(const Session& session, const ScaleFlags& flags);
absl::Status CorrectSeason(const Session& session, const SeasonFlags& flags);
absl::Status UndoSeasonCorrection(const Session& session, const SeasonFlags& flags);
absl::Status ListSeasonCorrections(const Session& session, const SeasonFlags& flags);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_SEASONS_H_

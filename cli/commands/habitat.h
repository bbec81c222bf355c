// The commands that ask a habitat model.

#ifndef MISA_CLI_COMMANDS_HABITAT_H_
#define MISA_CLI_COMMANDS_HABITAT_H_

#include <string>
#include <vector>

#include "cli/session.h"
#include "common/base/status.h"
#include "misa/v1/suitability.pb.h"

namespace misa::cli {

using Scenario = google::protobuf::RepeatedPtrField<v1::LayerChange>;

// Each command reads the ones that it declares.
struct HabitatFlags {
  std::string taxon;
  std::string format = "table";

  std::string animal;
  std::vector<std::string> places;  // "LATITUDE,LONGITUDE,TIME".
  std::string from;
  std::string to;
  bool every_fix = false;

  std::vector<int> months;  // Empty for all.
  int year = 0;
  std::string bounds;  // "WEST,SOUTH,EAST,NORTH" or "global".
  double cell_degrees = 0;
  std::string output;  // The start of the files' names.

  double radius_km = 0;
  int limit = 20;  // Of a table's sites; 0 for no limit.

  std::vector<std::string> shifts;  // Each "LAYER=VALUE".
  std::vector<std::string> scales;
  std::vector<std::string> replacements;
};

// habitat_scores.cc

// Prints what is meant for a file, and the basis's warnings on standard error.
absl::Status PrintData(std::string_view data, const v1::HabitatBasis& basis);

absl::Status ScoreHabitat(const Session& session, const HabitatFlags& flags);
absl::Status ShowResponseCurves(const Session& session, const HabitatFlags& flags);

// habitat_places.cc

absl::Status DrawHabitatMaps(const Session& session, const HabitatFlags& flags);
absl::Status ListStopoverSites(const Session& session, const HabitatFlags& flags);

// Draws the maps of change, and lists the sites that lose most.
absl::Status RunScenario(const Session& session, const HabitatFlags& flags);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_HABITAT_H_

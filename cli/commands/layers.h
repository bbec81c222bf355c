// The commands on environmental layers.

#ifndef MISA_CLI_COMMANDS_LAYERS_H_
#define MISA_CLI_COMMANDS_LAYERS_H_

#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "common/base/status.h"

namespace misa::cli {

// See AddLayerRequest.
struct AddLayerFlags {
  std::vector<std::string> files;
  std::string name;
  std::string variable;
  std::string band;
  std::optional<double> level;
  std::string timing;  // "static", "monthly", "dated" or empty.
  std::vector<std::string> dates;
  double period_days = 0;
  bool categorical = false;
  std::string legend_file;
  std::optional<double> scale;
  std::optional<double> offset;
  std::vector<double> no_data_values;
  std::optional<double> valid_min;
  std::optional<double> valid_max;
  std::string units;
  std::string crs;
  bool simulated = false;
  bool force = false;
};

struct RemoveLayerFlags {
  std::string name;
  bool yes = false;
  bool force = false;
};

struct AnnotateFlags {
  std::vector<std::string> layers;
  std::vector<std::string> animals;
  std::string from;
  std::string to;
  bool nearest = false;
};

// Without --study, these two are about the layers that all studies share.
absl::Status AddLayer(const Session& session, const AddLayerFlags& flags);
absl::Status RemoveLayer(const Session& session, const RemoveLayerFlags& flags);

absl::Status ListLayers(const Session& session);
absl::Status Annotate(const Session& session, const AnnotateFlags& flags);

// Times the annotation of simulated fixes, on a mesh of its own.
absl::Status BenchAnnotate(const SharedFlags& shared, int fix_count);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_LAYERS_H_

// The commands that are clients of a running mesh. Each prints its own result.

#ifndef MISA_CLI_COMMANDS_COMMANDS_H_
#define MISA_CLI_COMMANDS_COMMANDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "common/base/status.h"
#include "misa/v1/habitat_model.pb.h"
#include "misa/v1/ingestion.pb.h"

namespace misa::cli {

// import.cc

struct ImportFlags {
  std::vector<std::string> files;  // "-" is standard input.
  std::vector<std::string> references;
  std::string time_zone;
  double max_speed_kmh = 0;
  bool simulated = false;
  bool live = false;
  bool dry_run = false;
  std::string date_order;
  std::string crs;
  std::string encoding;
  std::string animal;
  std::vector<std::string> columns;
  bool swap_coordinates = false;
  bool skip_unreadable_rows = false;
};

// Fails, naming it, if a file cannot be opened.
absl::Status CheckReadable(const ImportFlags& flags);
absl::StatusOr<v1::ImportFilesResponse> Import(const Session& session, const ImportFlags& flags);

// studies.cc

struct StudySettings {
  std::optional<std::string> new_name;
  std::optional<double> max_speed_kmh;
  std::optional<int> public_delay_days;
  std::optional<double> public_grid_degrees;
  std::optional<std::string> citation;
  std::optional<std::string> license;
};

absl::Status ListStudies(const Session& session);
absl::Status UpdateStudy(const Session& session, const StudySettings& settings);
absl::Status DeleteStudy(const Session& session, bool yes);

// animals.cc

struct AnimalSettings {
  std::optional<std::string> new_id;
  std::optional<std::string> taxon;
  std::optional<bool> excluded_from_training;
};

absl::Status ListAnimals(const Session& session);
absl::Status UpdateAnimal(const Session& session, const std::string& animal,
                          const AnimalSettings& settings);
absl::Status DeleteAnimal(const Session& session, const std::string& animal, bool yes);

// fixes.cc

struct FixFlags {
  std::string animal;
  std::string deployment;
  std::string reason;
  std::string from;
  std::string to;
  std::string at;
  int64_t limit = 100;  // 0 for no limit.
};

absl::Status ListSetAside(const Session& session, const FixFlags& flags);
absl::Status HideFixes(const Session& session, const FixFlags& flags);
absl::Status RestoreFixes(const Session& session, const FixFlags& flags);
absl::Status ListDeployments(const Session& session, const FixFlags& flags);
absl::Status TrimDeployment(const Session& session, const FixFlags& flags);

// models.cc

struct TrainFlags {
  int64_t seed = 0;
  double false_alerts = 0;  // Per animal-year; 0 for the default.
  v1::HabitatSettings habitat;
  int devices = 1;
  bool detach = false;
  bool if_no_worse = false;
};

// A `kind` is one of kModelKinds. If a list's is empty, people see every kind, and JSON has
// route's.
absl::Status Train(const Session& session, const std::string& kind, const TrainFlags& flags);
absl::Status ListJobs(const Session& session, const std::string& kind);
absl::Status CancelJob(const Session& session, const std::string& job);
absl::Status ListModels(const Session& session, const std::string& kind);
// `every` is an interval or "never". An empty `kind` is every kind.
absl::Status ScheduleTraining(const Session& session, const std::string& kind,
                              const std::string& every);
absl::Status ActivateModel(const Session& session, const std::string& kind, int version);

// forecast.cc

struct ForecastFlags {
  std::vector<std::string> animals;  // Empty for all that have a fix.
  int days = 14;
  int samples = 64;
  int64_t seed = 0;
  std::string area;
  bool habitat = false;
  std::string format = "table";
};

absl::Status Forecast(const Session& session, const ForecastFlags& flags);

// Of the animals that were seen last, the one that is expected to travel farthest.
absl::StatusOr<std::string> FindLivelyAnimal(const Session& session);

// tools.cc

struct EvaluateFlags {
  int folds = 3;
  int64_t seed = 0;
  double false_alerts = 0;  // As in TrainFlags.
  v1::HabitatSettings habitat;
};

struct BenchFlags {
  std::string file;  // Empty for the demo study.
  int clients = 64;
  double seconds = 5;
};

absl::Status Evaluate(const Session& session, const std::string& kind, const EvaluateFlags& flags);

// Starts a mesh of its own, so that it neither needs nor disturbs a running one.
absl::Status BenchRoute(const SharedFlags& shared, const BenchFlags& flags);

// Times the detector alone, on simulated tracks.
absl::Status BenchAnomaly(const SharedFlags& shared);

}  // namespace misa::cli

#endif  // MISA_CLI_COMMANDS_COMMANDS_H_

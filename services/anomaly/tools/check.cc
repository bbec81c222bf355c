#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "common/console/device_check.h"
#include "common/console/format.h"
#include "common/torch/rank_check.h"
#include "common/track/simulator.h"
#include "services/anomaly/model/model.h"
#include "services/anomaly/model/schooling.h"
#include "services/anomaly/tools/tools.h"

namespace misa::anomaly {
namespace {

// Rounding sends two trainings apart, but they should end about as good.
constexpr double kMostErrorRatio = 1.25;

// The mean miss of the daily range, in logarithms, on the days of animals that it never saw.
double MeanMiss(const Model& model, absl::Span<const Track> tracks) {
  FadingMean miss;
  for (const Track& track : tracks) {
    DayLog log;
    for (const Fix& fix : track.fixes) {
      if (!log.Observe(fix, model.atlas.site_km()) || !log.window()) continue;
      const Surprise surprise = model.autoencoders.front().Judge(*log.window());
      miss.Add(std::abs(surprise.seen[kRange] - surprise.expected[kRange]));
    }
  }
  return *miss.value();
}

}  // namespace

absl::Status CheckTraining(const TrainingOptions& options, const Device& device,
                           const ComputeLibrary& library) {
  const std::vector<Track> tracks = SimulateMigrations({});
  std::map<std::string, Detector> by_device;
  const auto train = [&](const std::string& name) -> absl::Status {
    TrainingOptions there = options;
    there.device = name;
    ABSL_ASSIGN_OR_RETURN(const TrainedDetector trained,
                          TrainDetector(tracks, there, IgnoreProgress));
    by_device[name] = trained.detector;
    return absl::OkStatus();
  };
  ABSL_RETURN_IF_ERROR(console::CheckDevice(device, library, {{"train on the demo study", train}}));

  const std::vector<Track> unseen = SimulateMigrations({.seed = 2});
  const double ratio =
      MeanMiss(by_device[device.name].model(), unseen) / MeanMiss(by_device["cpu"].model(), unseen);
  console::Say(absl::StrCat("The autoencoder's error on new animals, against the CPU's: ",
                            console::Percent(ratio)));
  return ratio <= kMostErrorRatio
             ? CheckSharedTraining(device)
             : absl::InternalError(absl::StrCat("Trained on ", device.name,
                                                ", the autoencoder is worse than the CPU's."));
}

absl::Status CheckSharedTraining(const Device& device) {
  const Syllabus syllabus = PlainSyllabus(SimulateMigrations({}));
  return CheckRanks(
      device, [&](const std::string& name, const Venue& venue, const Progress& progress) {
        return LearnAutoencoders(
            {&syllabus, 1}, {.device = name, .step_count = kRankCheckStepCount, .venue = venue},
            progress);
      });
}

}  // namespace misa::anomaly

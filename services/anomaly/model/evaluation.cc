#include "services/anomaly/model/evaluation.h"

#include <algorithm>

#include "absl/synchronization/mutex.h"

#include "common/base/workload.h"
#include "services/anomaly/model/monitor.h"
#include "services/anomaly/model/norms.h"
#include "services/anomaly/model/planting.h"

namespace misa::anomaly {
namespace {

bool IsAboutAnimal(Kind kind) { return std::ranges::count(kAnimalKinds, kind) > 0; }

// `monitor` has seen the fixes before the planting.
bool Catches(Monitor monitor, const Planting& planting, absl::Span<const Episode> untouched) {
  const std::optional<Kind> tag_kind = Events()[planting.event].tag_kind;
  const absl::Time start = monitor.last_fix_time();
  const absl::Time end = planting.fixes.back().time;
  const auto counts = [&](const Episode& episode) {
    const auto is_twin = [&](const Episode& other) {
      return other.kind == episode.kind && other.detect_time > start && other.detect_time <= end;
    };
    return episode.detect_time > start &&
           (tag_kind ? episode.kind == *tag_kind : IsAboutAnimal(episode.kind)) &&
           std::ranges::none_of(untouched, is_twin);
  };
  return std::ranges::any_of(planting.fixes, [&](const Fix& fix) {
    return std::ranges::any_of(monitor.Observe(fix), counts);
  });
}

// Gathers the results of held-out animals. Thread-safe.
class Scorecard {
 public:
  Scorecard() {
    for (const Event& event : Events())
      evaluation_.rows.push_back({event.name, event.allowed_days});
  }

  void Judge(const PerVariant<Detector>& detectors, const Track& track, uint64_t seed) {
    const std::vector<Planting> plantings =
        Plant(track.fixes, detectors.back().model().atlas.site_km(), seed);
    for (int variant = 0; variant < kVariants.size(); ++variant) {
      JudgeVariant(detectors[variant], variant, track, plantings);
    }
    const absl::MutexLock lock(mutex_);
    for (const Planting& planting : plantings) ++evaluation_.rows[planting.event].planted_count;
    ++evaluation_.animal_count;
    for (size_t i = 0; i < track.fixes.size(); ++i) {
      day_count_ += i == 0 || DayOf(track.fixes[i].time) != DayOf(track.fixes[i - 1].time);
    }
  }

  Evaluation Result() {
    const absl::MutexLock lock(mutex_);
    evaluation_.animal_years = day_count_ / kDaysPerYear;
    return evaluation_;
  }

 private:
  void JudgeVariant(const Detector& detector, int variant, const Track& track,
                    absl::Span<const Planting> plantings) {
    const std::vector<Episode> untouched = Detect(detector, track.animal, track.fixes);
    Monitor monitor(detector, track.animal);
    int seen_count = 0;
    for (const Planting& planting : plantings) {
      while (seen_count < planting.kept_count) monitor.Observe(track.fixes[seen_count++]);
      if (!Catches(monitor, planting, untouched)) continue;
      const absl::MutexLock lock(mutex_);
      ++evaluation_.rows[planting.event].caught_counts[variant];
    }
    const absl::MutexLock lock(mutex_);
    for (const Episode& episode : untouched) {
      ++(IsAboutAnimal(episode.kind) ? evaluation_.false_counts
                                     : evaluation_.tag_alert_counts)[variant];
    }
  }

  absl::Mutex mutex_;
  Evaluation evaluation_ ABSL_GUARDED_BY(mutex_);
  int day_count_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace

absl::StatusOr<Evaluation> Evaluate(absl::Span<const Track> tracks, const TrainingOptions& options,
                                    int fold_count, const Progress& progress) {
  fold_count = std::min<int>(fold_count, tracks.size());
  if (fold_count < 2) {
    return FailedPrecondition("TOO_LITTLE_DATA",
                              "Evaluation takes at least two animals and folds.");
  }
  Scorecard scorecard;
  for (int fold = 0; fold < fold_count; ++fold) {
    std::vector<Track> training;
    std::vector<const Track*> held_out;
    for (int i = 0; i < tracks.size(); ++i) {
      i % fold_count == fold ? held_out.push_back(&tracks[i]) : training.push_back(tracks[i]);
    }
    const Progress part = PartOf(progress, 1.0 * fold / fold_count, (fold + 1.0) / fold_count);
    ABSL_ASSIGN_OR_RETURN(const Norms norms, LearnNorms(training, options, PartOf(part, 0, 0.7)));
    const auto with = [&](Parts parts) {
      return Calibrate(norms, options.false_alerts_per_year, parts).detector;
    };
    const PerVariant<Detector> detectors = {Detector(), with(Parts::kRules),
                                            with(Parts::kAutoencoder), with(Parts::kBoth)};
    ABSL_RETURN_IF_ERROR(ForEachIndex(
        held_out.size(), options.thread_count, PartOf(part, 0.7, 1), "planting events", [&](int i) {
          scorecard.Judge(detectors, *held_out[i], options.seed + i * fold_count + fold);
          return absl::OkStatus();
        }));
  }
  return scorecard.Result();
}

}  // namespace misa::anomaly

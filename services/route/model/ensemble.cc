#include "services/route/model/ensemble.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "common/base/workload.h"
#include "services/route/model/analogues.h"
#include "services/route/model/features.h"
#include "services/route/model/origins.h"

namespace misa::route {
namespace {

// Each takes 28 kB.
constexpr int kMaxLessonCount = 10'000;
constexpr int kMaxLessonsPerDay = 3;

// More steps than one for so many lessons would learn them by heart.
constexpr int kLessonsPerStep = 8;

// The far horizons are mostly luck, and must not drown out the near ones.
constexpr PerKnot<float> kKnotImportance = {1, 1, 1, 1, 0.4, 0.2};

// What all networks share of an example.
struct Lesson {
  int animal = 0;
  Features features;
  std::array<int, kAnalogueCount> analogue_animals = {};
  PerKnot<std::optional<Displacement>> truth;  // In units of Scales::step_km.
};

// Cuts a few histories down to their last fixes, as those of newly tagged animals are.
Timeline SometimesShortened(Timeline history, int index) {
  constexpr int kPeriod = 25;
  if (index % kPeriod != 0) return history;
  return history.last(std::min(history.size(), size_t{1} << (index / kPeriod % 5)));
}

Lesson Prepare(const Library& library, const Origin& origin, Timeline history) {
  const AnalogueSet set(library, library.animals()[origin.animal].name, history, kNetworkSearches);
  Lesson lesson{.animal = origin.animal,
                .features = ExtractFeatures(history, set, library.scales())};
  std::ranges::transform(set.analogues(), lesson.analogue_animals.begin(), &Analogue::animal);
  const geo::LocalFrame frame(history.back().place);
  for (int knot = 0; knot < kKnotCount; ++knot) {
    if (!origin.truth[knot]) continue;
    lesson.truth[knot] = Project(frame, *origin.truth[knot]) / library.scales().step_km;
  }
  return lesson;
}

// Weighs each horizon against its mean displacement, so that a tenth off any is worth the same.
PerKnot<float> KnotWeights(absl::Span<const Lesson* const> lessons) {
  PerKnot<float> weights;
  for (int knot = 0; knot < kKnotCount; ++knot) {
    float sum = 1;  // One typical step keeps the mean defined and above zero.
    int count = 1;
    for (const Lesson* lesson : lessons) {
      if (!lesson->truth[knot]) continue;
      sum += Length(*lesson->truth[knot]);
      ++count;
    }
    weights[knot] = kKnotImportance[knot] * count / sum;
  }
  return weights;
}

// The examples for one network, with its held-out animals neither as subjects nor as analogues.
std::vector<Example> ExamplesFor(absl::Span<const Lesson> lessons, int fold, int fold_count) {
  const auto is_held_out = [&](int animal) {
    return animal != Analogue::kSelf && animal % fold_count == fold;
  };
  std::vector<const Lesson*> kept;
  for (const Lesson& lesson : lessons) {
    if (!is_held_out(lesson.animal)) kept.push_back(&lesson);
  }
  const PerKnot<float> weights = KnotWeights(kept);

  std::vector<Example> examples;
  for (const Lesson* lesson : kept) {
    Example example{.features = &lesson->features, .allowed = lesson->features.exists};
    for (int i = 0; i < kAnalogueCount; ++i) {
      if (is_held_out(lesson->analogue_animals[i])) example.allowed[i] = 0;
    }
    for (int knot = 0; knot < kKnotCount; ++knot) {
      if (!lesson->truth[knot]) continue;
      example.truth[0][knot] = lesson->truth[knot]->real();
      example.truth[1][knot] = lesson->truth[knot]->imag();
      example.weight[knot] = weights[knot];
    }
    if (std::ranges::max(example.allowed) > 0) examples.push_back(example);
  }
  return examples;
}

}  // namespace

absl::StatusOr<Learned> TeachNetwork(const Course& course, int fold, const Seat& seat) {
  return Network::Learn(ExamplesFor(course.Get<Lesson>(0), fold, course.network_count),
                        {course.seed * course.network_count + fold, course.step_count}, seat);
}

absl::StatusOr<std::vector<Learned>> LearnEnsemble(const Library& library, int fold_count,
                                                   const TrainingOptions& options,
                                                   const Progress& progress) {
  const int lesson_count =
      std::clamp(options.step_count * 2 * kLessonsPerStep, kLeastExampleCount, kMaxLessonCount);
  const std::vector<Origin> origins =
      PickOrigins(library.animals(), lesson_count, kMaxLessonsPerDay, options.seed);
  if (library.animals().size() < kLeastAnimalCount || origins.size() < kLeastExampleCount) {
    return std::vector<Learned>();
  }

  std::vector<Lesson> lessons(origins.size());
  ABSL_RETURN_IF_ERROR(ForEachIndex(origins.size(), options.thread_count, PartOf(progress, 0, 0.1),
                                    "finding analogues", [&](int i) {
                                      const Timeline history =
                                          SometimesShortened(origins[i].history, i);
                                      lessons[i] = Prepare(library, origins[i], history);
                                      return absl::OkStatus();
                                    }));
  for (int fold = 0; fold < fold_count; ++fold) {
    if (ExamplesFor(lessons, fold, fold_count).empty()) return std::vector<Learned>();
  }
  Course course{.seed = options.seed,
                .network_count = fold_count,
                .step_count = std::min<int>(options.step_count, lessons.size() / kLessonsPerStep)};
  course.Add<Lesson>(lessons);
  return RunCourse(TeachNetwork, course, options.device, options.thread_count, options.venue,
                   PartOf(progress, 0.1, 1));
}

absl::StatusOr<std::vector<Network>> TrainEnsemble(const Library& library, int fold_count,
                                                   const TrainingOptions& options,
                                                   const Progress& progress) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<Learned> results,
                        LearnEnsemble(library, fold_count, options, progress));
  std::vector<Network> networks;
  for (const Learned& learned : results) {
    ABSL_ASSIGN_OR_RETURN(Network network, Network::FromWeights(learned.weights, options.device));
    networks.push_back(std::move(network));
  }
  return networks;
}

}  // namespace misa::route

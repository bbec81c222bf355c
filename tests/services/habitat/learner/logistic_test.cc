#include "services/habitat/learner/logistic.h"

#include <cmath>
#include <vector>

#include "tests/services/habitat/learner/places.h"
#include "tests/support/status.h"

namespace misa::habitat {
namespace {

using ::misa::testing::Must;

// Use is a bell curve over even availability, so the log of the odds is a known parabola.
TEST(LogisticTest, RecoversAKnownCurveInAnyUnits) {
  const auto bell = [](int step) { return std::exp(-(step - 4) * (step - 4) / 8.0); };
  const auto value = [](int step) { return 1e6f + 1000 * step; };
  Examples examples = {.conditions = {.categorical = {false}}};
  double mean_bell = 0;
  for (int step = 0; step < 10; ++step) {
    AddPlaces(examples, 1, {value(step)}, true, bell(step));
    AddPlaces(examples, 3, {value(step)}, false);
    mean_bell += bell(step) / 10;
  }
  const Logistic model = Must(Logistic::Fit(examples, /*ridge=*/1e-6));
  for (int step = 0; step < 10; ++step) {
    EXPECT_NEAR(Must(model.Score({{false}, {value(step)}})).front(),
                std::log(bell(step) / mean_bell), 1e-3);
  }
}

TEST(LogisticTest, TheRidgeBoundsSidesThatNeverOverlap) {
  Examples examples = {.conditions = {.categorical = {false}}};
  AddPlaces(examples, 1000, {1}, true);
  AddPlaces(examples, 1000, {-1}, false);
  for (const double ridge : {1, 100}) {
    // The slope is the only term at work, and at its best the data pull as hard as the ridge.
    const float slope = Must(Must(Logistic::Fit(examples, ridge)).Score({{false}, {1}})).front();
    EXPECT_NEAR(2000 / (1 + std::exp(slope)) / (ridge * slope), 1, 1e-3);
  }
}

TEST(LogisticTest, ContributionsAverageZeroInTraining) {
  const Examples examples = PeakedExamples(500, 1);
  const std::vector<float> parts = Must(Must(Logistic::Fit(examples)).Explain(examples.conditions));
  double mean = 0;
  for (size_t i = 0; i < parts.size(); i += 3) mean += parts[i] / examples.used.size();
  EXPECT_NEAR(mean, 0, 1e-4);
}

}  // namespace
}  // namespace misa::habitat

#include "services/habitat/learner/booster.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xgboost/c_api.h"

#include "services/habitat/learner/library.h"
#include "tests/support/status.h"

namespace misa::habitat {
namespace {

using ::misa::testing::Must;
using ::misa::testing::Reason;
using ::testing::FloatNear;
using ::testing::Pointwise;

void AddCoded(CodedExamples& examples, int count, const std::vector<uint8_t>& row, bool used) {
  for (int i = 0; i < count; ++i) {
    examples.codes.insert(examples.codes.end(), row.begin(), row.end());
    examples.labels.push_back(used ? 1 : 0);
    examples.weights.push_back(1);
    examples.offsets.push_back(0);
  }
}

// XGBoost splits a column of few classes in another way than one of many.
CodedExamples TangledExamples(uint64_t seed) {
  std::mt19937_64 random(seed);
  CodedExamples examples = {.categorical = {false, false, true, true, false, false}};
  for (int i = 0; i < 400; ++i) {
    std::vector<uint8_t> row;
    for (const int count : {127, 127, 3, 100, 5, 127})
      row.push_back(random() % 10 == 0 ? kMissingCode : random() % count);
    const int appeal = (row[0] > 60) + (row[1] % 50 < 20) + (row[2] == 1) + (row[3] % 3 == 0);
    AddCoded(examples, 1, row, random() % 5 < appeal);
  }
  return examples;
}

// XGBoost's own predictor. Its `type` 1 gives scores, and 2 contributions.
std::vector<float> Predicted(const std::string& file, const CodedExamples& examples, int type) {
  std::vector<float> values(examples.codes.begin(), examples.codes.end());
  std::ranges::replace(values, kMissingCode, NAN);
  const size_t row_count = examples.labels.size();
  const size_t column_count = examples.categorical.size();
  const std::string request = absl::StrCat(
      R"({"training": false, "iteration_begin": 0, "iteration_end": 0, "strict_shape": true,)",
      R"("type": )", type, "}");
  DMatrixHandle matrix = nullptr;
  BoosterHandle booster = nullptr;
  const bst_ulong* shape = nullptr;
  bst_ulong rank = 0;
  const float* first = nullptr;
  ABSL_CHECK(
      XGDMatrixCreateFromMat_omp(values.data(), row_count, column_count, NAN, &matrix, 1) == 0 &&
      XGBoosterCreate(nullptr, 0, &booster) == 0 &&
      XGBoosterLoadModelFromBuffer(booster, file.data(), file.size()) == 0 &&
      XGBoosterSetParam(booster, "nthread", "1") == 0 &&
      XGBoosterPredictFromDMatrix(booster, matrix, request.c_str(), &shape, &rank, &first) == 0)
      << XGBGetLastError();
  std::vector<float> results(first, first + row_count * (type == 1 ? 1 : column_count + 1));
  XGBoosterFree(booster);
  XGDMatrixFree(matrix);
  return results;
}

std::vector<float> TreeScores(const CodedExamples& examples, const BoostSettings& settings,
                              const std::vector<uint8_t>& codes) {
  std::vector<float> scores(codes.size());
  Trees(Must(Boost(examples, settings)).trees, 1).AddScores(codes, absl::MakeSpan(scores));
  return scores;
}

TEST(BoosterTest, TreesScoreAndExplainAsXgboostDoes) {
  const Boosted boosted = Must(Boost(
      TangledExamples(1),
      {.round_count = 40, .learning_rate = 0.3, .column_share = 0.4, .min_child_weight = 0.1}));
  const CodedExamples fresh = TangledExamples(2);
  const Trees trees(boosted.trees, fresh.categorical.size());

  std::vector<float> scores(fresh.labels.size());
  trees.AddScores(fresh.codes, absl::MakeSpan(scores));
  EXPECT_THAT(scores, Pointwise(FloatNear(1e-4), Predicted(boosted.file, fresh, 1)));
  EXPECT_GT(std::ranges::max(scores) - std::ranges::min(scores), 4);

  std::vector<float> parts(scores.size() + fresh.codes.size());
  trees.AddContributions(fresh.codes, absl::MakeSpan(parts));
  EXPECT_THAT(parts, Pointwise(FloatNear(1e-4), Predicted(boosted.file, fresh, 2)));
}

TEST(BoosterTest, MirroringGivesAGapToTheOtherSide) {
  CodedExamples examples = {.categorical = {false}};
  AddCoded(examples, 20, {10}, false);
  AddCoded(examples, 20, {30}, true);
  for (const bool mirrored : {false, true}) {
    const std::vector<float> scores = TreeScores(
        examples, {.round_count = 1, .learning_rate = 1, .mirrored = mirrored}, {10, 20, 30});
    EXPECT_LT(scores[0], 0);
    EXPECT_EQ(scores[1], scores[mirrored ? 2 : 0]);
    EXPECT_GT(scores[2], 0);
  }
}

TEST(BoosterTest, AMissingValueThatTrainingNeverSawFollowsMostRows) {
  for (const uint8_t common : {10, 30}) {
    CodedExamples examples = {.categorical = {false}};
    AddCoded(examples, 40, {common}, false);
    AddCoded(examples, 10, {20}, true);
    const std::vector<float> scores =
        TreeScores(examples, {.round_count = 1, .learning_rate = 1}, {common, kMissingCode, 20});
    EXPECT_EQ(scores[1], scores[0]);
    EXPECT_LT(scores[1], scores[2]);
  }
}

TEST(BoosterTest, XgboostsErrorsBecomeStatuses) {
  const absl::Status status =
      Boost(TangledExamples(1), {.device = "abacus", .round_count = 1}).status();
  EXPECT_EQ(Reason(status), "XGBOOST_FAILED");
  EXPECT_THAT(status.message(), ::testing::HasSubstr("abacus"));
  EXPECT_THAT(status.message(), ::testing::Not(::testing::HasSubstr("Stack trace")));
}

TEST(XgboostLibraryTest, TheProbeLearnsEachKindOfPlace) {
  std::vector<float> scores = Must(XgboostLibrary().probe("cpu", 1));
  scores.resize(6);
  EXPECT_TRUE(std::ranges::is_sorted(scores));
  EXPECT_LT(scores.front(), -1);
  EXPECT_GT(scores.back(), 1);
}

TEST(XgboostLibraryTest, TheProbeFailsIfXgboostFallsBack) {
  const ComputeLibrary library = XgboostLibrary();
  if (library.vendor != Vendor::kNone) GTEST_SKIP() << "This XGBoost may find a GPU.";
  EXPECT_THAT(library.probe("cuda:0", 32).status().message(),
              ::testing::HasSubstr("fell back to cpu"));
}

}  // namespace
}  // namespace misa::habitat

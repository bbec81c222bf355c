#include "common/training/selection.h"

#include "tests/support/status.h"

namespace misa::training {
namespace {

absl::Time Day(int day) { return absl::UnixEpoch() + absl::Hours(24) * day; }

v1::Study StudyOf(const std::vector<std::string>& taxa) {
  v1::Study study;
  study.mutable_taxa()->Assign(taxa.begin(), taxa.end());
  return study;
}

v1::Model Trained(int version, std::string_view taxon, const View& view, int last_day) {
  v1::Model model = DescribeModel({}, taxon, view, 0, {Track{"a", {Fix{Day(last_day)}}}});
  model.set_version(version);
  return model;
}

// 0 if none may answer.
int Chosen(const std::vector<v1::Model>& serving, const View& view,
           const v1::Study& study = StudyOf({"stork"})) {
  const v1::Model* model = ChooseModel(serving, study, "stork", view);
  return model == nullptr ? 0 : model->version();
}

TEST(ChooseModel, APublicAnswerNeverRestsOnPreciseData) {
  const View in_public{.is_public = true};
  EXPECT_EQ(Chosen({Trained(1, "stork", {}, 9)}, in_public), 0);
  const std::vector both = {Trained(1, "stork", {}, 9), Trained(2, "stork", in_public, 5)};
  EXPECT_EQ(Chosen(both, in_public), 2);
  EXPECT_EQ(Chosen(both, {}), 1);

  v1::Study tightened = StudyOf({"stork"});
  tightened.set_public_terms("coarser");
  EXPECT_EQ(Chosen(both, in_public, tightened), 0);
}

TEST(ChooseModel, AReplayGetsTheModelThatSawMostWithoutSeeingTheFuture) {
  const std::vector serving = {Trained(1, "stork", {}, 9), Trained(2, "stork", {Day(5)}, 5)};
  EXPECT_EQ(Chosen(serving, {Day(4)}), 0);
  EXPECT_EQ(Chosen(serving, {Day(8)}), 2);
  EXPECT_EQ(Chosen(serving, {Day(9)}), 1);
  EXPECT_EQ(Chosen({serving[1]}, {}), 0);
}

TEST(ChooseModel, AModelWithNoTaxonServesOnlyAStudyOfOneTaxon) {
  const std::vector serving = {Trained(1, "", {}, 9), Trained(2, "goose", {}, 9)};
  EXPECT_EQ(Chosen(serving, {}, StudyOf({"", "stork"})), 1);
  EXPECT_EQ(Chosen(serving, {}, StudyOf({"goose", "stork"})), 0);
}

TEST(GroupForTraining, LeavesOutExcludedAndEmptyAnimals) {
  rpc::StudyTracks tracks{StudyOf({"", "stork"}), std::vector<rpc::AnimalTrack>(3)};
  tracks.animals[0].track = {"kept", {Fix{}}};
  tracks.animals[1].track = {"excluded", {Fix{}}};
  tracks.animals[1].animal.set_excluded_from_training(true);
  const auto groups = GroupForTraining(tracks);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_THAT(groups.at("stork"), ::testing::ElementsAre(::testing::Field(&Track::animal, "kept")));
}

}  // namespace
}  // namespace misa::training

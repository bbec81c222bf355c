#include "common/training/track_sample.h"

#include <algorithm>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace misa::training {
namespace {

// The positions of the tracks that are kept.
std::vector<int> Kept(const std::vector<int>& fix_counts, uint64_t seed, int max_fix_count) {
  TrackSample sample(seed, max_fix_count);
  for (size_t i = 0; i < fix_counts.size(); ++i) {
    sample.Add({std::to_string(i), std::vector<Fix>(fix_counts[i])});
  }
  std::vector<int> kept;
  for (const Track& track : std::move(sample).Take()) kept.push_back(std::stoi(track.animal));
  return kept;
}

TEST(TrackSample, KeepsEveryTrackInOrderWhileTheyFit) {
  EXPECT_THAT(Kept({5, 1, 3, 1}, 1, 10), ::testing::ElementsAre(0, 1, 2, 3));
}

TEST(TrackSample, KeepsOneTrackHoweverLong) { EXPECT_EQ(Kept({50, 50}, 1, 10).size(), 1); }

TEST(TrackSample, FavoursNeitherEarlyNorShortTracks) {
  std::vector<int> fix_counts(200, 1);
  std::fill_n(fix_counts.begin(), 100, 9);
  int long_count = 0;
  int short_count = 0;
  for (int seed = 0; seed < 100; ++seed) {
    int fix_count = 0;
    for (const int position : Kept(fix_counts, seed, 100)) {
      ++(position < 100 ? long_count : short_count);
      fix_count += fix_counts[position];
    }
    EXPECT_THAT(fix_count, ::testing::AllOf(::testing::Gt(90), ::testing::Le(100)));
  }
  EXPECT_NEAR(1.0 * long_count / short_count, 1, 0.2);
}

}  // namespace
}  // namespace misa::training

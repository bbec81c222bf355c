#include "services/habitat/learner/bins.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tests/support/status.h"

namespace misa::habitat {
namespace {

using ::misa::testing::Must;
using ::testing::ElementsAre;

Bins BinsOf(const std::vector<float>& values) {
  return Bins({{false}, values}, std::vector<double>(values.size(), 1));
}

TEST(BinsTest, FewValuesGetABinEachAndMeetHalfway) {
  std::vector<float> values(1000, 30);
  values.insert(values.end(), {10, 20, NAN});
  EXPECT_THAT(BinsOf(values).Code({-1e30, 14, 16, 24, 26, 1e30, NAN}),
              ElementsAre(0, 0, 1, 1, 2, 2, kMissingCode));
}

TEST(BinsTest, NeighbouringFloatsStayApart) {
  const std::vector<float> values = {1, std::nextafter(1.0f, 2.0f)};
  EXPECT_THAT(BinsOf(values).Code(values), ElementsAre(0, 1));
}

TEST(BinsTest, ACommonValueLeavesTheOtherBinsToTheRest) {
  std::vector<float> rest(10 * (kMissingCode - 1));
  std::iota(rest.begin(), rest.end(), 1);
  std::vector<float> values = rest;
  values.resize(10'000, 0);
  const Bins bins = BinsOf(values);
  EXPECT_TRUE(bins.IsSound(1));
  const std::vector<uint8_t> codes = bins.Code(rest);
  for (int code = 1; code < kMissingCode; ++code) EXPECT_EQ(std::ranges::count(codes, code), 10);
}

TEST(ClassesTest, TheRarestOfTooManyCountAsMissing) {
  Conditions conditions = {{true}, std::vector<float>(kMaxClassCount + 1)};
  std::iota(conditions.values.begin(), conditions.values.end(), 1000);
  std::vector<double> shares(conditions.row_count(), 1);
  shares[1] = 0.5;
  const Conditions encoded = Must(Classes(conditions, shares).Encode(conditions));
  const std::vector<uint8_t> codes = Bins(encoded, shares).Code(encoded.values);
  EXPECT_EQ(codes[0], 0);
  EXPECT_EQ(codes[1], kMissingCode);
  for (size_t row = 2; row < codes.size(); ++row) EXPECT_EQ(codes[row], row - 1);
}

}  // namespace
}  // namespace misa::habitat

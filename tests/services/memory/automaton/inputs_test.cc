#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "services/memory/automaton/frame.h"
#include "services/memory/automaton/hamming.h"
#include "services/memory/automaton/scalar.h"
#include "services/memory/automaton/verify.h"
#include "tests/support/status.h"

namespace misa::automaton {
namespace {

using ::testing::HasSubstr;
using testing::Must;
using testing::Reason;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

TEST(ParseFrame, RefusesWrongSizesAndNamesCellsThatAreNotFinite) {
  Frame sent = RandomFrame(1);
  Frame read;
  Must(ParseFrame(BytesOf(sent), 0, read));
  EXPECT_EQ(read, sent);
  for (const size_t size : {0, 16383, 16385}) {
    EXPECT_EQ(Reason(ParseFrame(std::string(size, '\0'), 0, read)), "FRAME_WRONG_SIZE");
  }
  sent.back() = -kInfinity;
  EXPECT_THAT(ParseFrame(BytesOf(sent), 3, read).message(),
              HasSubstr("frames[3] has infinity in row 63, column 63"));
  sent[66] = kNan;
  EXPECT_THAT(ParseFrame(BytesOf(sent), 3, read).message(), HasSubstr("NaN in row 1, column 2"));
  EXPECT_EQ(Reason(ParseFrame(BytesOf(sent), 3, read)), "FRAME_NOT_FINITE");
}

TEST(UnitVectors, RefusesByName) {
  EXPECT_EQ(Reason(UnitVectors::Create({1, 2, 3}, 2)), "VECTOR_WRONG_SIZE");
  EXPECT_EQ(Reason(UnitVectors::Create({}, 0)), "VECTOR_WRONG_SIZE");
  EXPECT_EQ(Reason(CheckVector(std::vector<float>(kMaxVectorLength + 1, 1))), "VECTOR_WRONG_SIZE");
  EXPECT_EQ(Reason(UnitVectors::Create({1, 2, 3, kNan}, 2)), "VECTOR_NOT_FINITE");
  EXPECT_EQ(Reason(UnitVectors::Create({kInfinity, 2}, 2)), "VECTOR_NOT_FINITE");
  EXPECT_EQ(Reason(UnitVectors::Create({1, 2, 0, -0.0F}, 2)), "VECTOR_ZERO");
}

TEST(Projection, DependsOnDirectionAlone) {
  const UnitVectors vectors =
      Must(UnitVectors::Create({3, -4, 0x3p125F, -0x4p125F, 0x3p-149F, -0x4p-149F}, 2));
  EXPECT_EQ(scalar::Project(vectors, 1), scalar::Project(vectors, 0));
  EXPECT_EQ(scalar::Project(vectors, 2), scalar::Project(vectors, 0));
}

TEST(Projection, IsTanhOfNearlyNormalWeights) {
  const Frame frame = scalar::Project(TrialVectors(1, 100, 0), 0);
  double sum = 0;
  double squares = 0;
  for (const float cell : frame) {
    const double normal = std::atanh(cell) * 64 / 3;
    sum += normal;
    squares += normal * normal;
  }
  EXPECT_NEAR(sum / kCellCount, 0, 0.05);
  EXPECT_NEAR(squares / kCellCount, 1, 0.07);
  for (int tenths = -33; tenths <= 33; ++tenths) {
    const double x = tenths / 10.0;
    EXPECT_NEAR(Squash(std::lrint(x * 64 / 3 * kUnitLength * kWeightDeviation)), std::tanh(x),
                4e-6);
  }
}

TEST(Fingerprints, DifferMoreAsTheAngleWidens) {
  std::vector<float> numbers;
  for (const float angle : {0.0F, 0.02F, 0.1F, 0.5F, 1.5F}) {
    numbers.insert(numbers.end(), {std::cos(angle), std::sin(angle)});
  }
  std::vector<Fingerprint> fingerprints(5);
  Must(ScalarBackend().TakeFingerprints(Must(UnitVectors::Create(numbers, 2)),
                                        absl::MakeSpan(fingerprints)));
  int nearer = -1;
  for (const Fingerprint& fingerprint : fingerprints) {
    uint16_t distance = 0;
    HammingDistances(fingerprints[0], fingerprint, {&distance, 1});
    EXPECT_GT(distance, nearer);
    nearer = distance;
  }
}

}  // namespace
}  // namespace misa::automaton

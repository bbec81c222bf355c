#include <openssl/evp.h>

#include <cstring>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "hwy/targets.h"

#include "common/base/files.h"
#include "common/base/settings.h"
#include "services/memory/automaton/frame.h"
#include "services/memory/automaton/gpu/backend.h"
#include "services/memory/automaton/scalar.h"
#include "services/memory/automaton/simd.h"
#include "services/memory/automaton/verify.h"
#include "tests/support/status.h"

namespace misa::automaton {
namespace {

using testing::Must;
using testing::Reason;

// "scalar", "gpu" for the emulated one, or the name of an instruction set.
std::vector<std::string> BackendNames() {
  std::vector<std::string> names = {"scalar", "gpu"};
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    names.emplace_back(hwy::TargetName(target));
  }
  return names;
}

class EveryBackend : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "scalar") backend = std::make_unique<ScalarBackend>();
    // Parts this small make every batch use each stream several times.
    if (GetParam() == "gpu") {
      backend = Must(GpuBackend::Create({.part_size = 3, .stream_count = 2}));
    }
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      if (GetParam() != hwy::TargetName(target)) continue;
      hwy::SetSupportedTargetsForTest(target);
      ASSERT_EQ(simd::InstructionSet(), GetParam());
      backend = std::make_unique<SimdBackend>(2);
    }
  }

  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Outcome OutcomeOf(const Frame& frame, const Limits& limits = {}) const {
    return Must(ResultsOf(*backend, {frame}, limits)).outcomes[0];
  }

  std::unique_ptr<Backend> backend;
};

INSTANTIATE_TEST_SUITE_P(Automaton, EveryBackend, ::testing::ValuesIn(BackendNames()),
                         [](const auto& info) { return info.param; });

std::filesystem::path GoldenPath(std::string_view name) {
  return std::filesystem::path(TextSetting("MISA_TEST_DATA", "../shared/data")) / "automaton" /
         name;
}

template <typename T>
std::vector<T> Golden(std::string_view name) {
  const std::string bytes = Must(ReadFile(GoldenPath(name)));
  std::vector<T> items(bytes.size() / sizeof(T));
  std::memcpy(items.data(), bytes.data(), bytes.size());
  return items;
}

std::string HexDigest(std::string_view bytes) {
  std::string digest(32, '\0');
  ABSL_CHECK(EVP_Digest(bytes.data(), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()),
                        nullptr, EVP_sha256(), nullptr));
  return absl::BytesToHexString(digest);
}

TEST_P(EveryBackend, MatchesTheGoldenFrames) {
  if (!exists(GoldenPath("inputs.f32"))) GTEST_SKIP() << "no golden frames: set MISA_TEST_DATA";
  const std::vector<Frame> starts = Golden<Frame>("inputs.f32");
  ASSERT_EQ(starts.size(), 32);
  Results expected(starts.size());

  expected.ends = Golden<Frame>("step1.f32");
  expected.outcomes.assign(starts.size(), {1, State::kChaotic});
  EXPECT_EQ(CompareResults(Must(ResultsOf(*backend, starts, {.max_tick_count = 1})), expected),
            absl::OkStatus());

  expected.ends = Golden<Frame>("outputs.f32");
  const std::vector<int32_t> ticks = Golden<int32_t>("ticks.i32");
  const std::vector<State> states = Golden<State>("states.i32");
  for (size_t i = 0; i < starts.size(); ++i) expected.outcomes[i] = {ticks[i], states[i]};
  EXPECT_EQ(CompareResults(Must(ResultsOf(*backend, starts)), expected), absl::OkStatus());
}

TEST_P(EveryBackend, MatchesTheGoldenKeys) {
  if (!exists(GoldenPath("hash_vectors.csv"))) GTEST_SKIP() << "no golden keys: set MISA_TEST_DATA";
  const std::vector<std::string> lines = absl::StrSplit(
      Must(ReadFile(GoldenPath("hash_vectors.csv"))), absl::ByAnyChar("\r\n"), absl::SkipEmpty());
  ASSERT_EQ(lines.size(), 6);
  for (size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string> cells = absl::StrSplit(lines[i], ',');
    EXPECT_EQ(SeedOf(cells[0]), std::stoull(cells[1], nullptr, 16));
    const Frame start = FrameOfKey(cells[0]);
    EXPECT_EQ(HexDigest(BytesOf(start)), cells[6]);
    const Results results = Must(ResultsOf(*backend, {start}));
    EXPECT_EQ(results.outcomes[0].tick_count, std::stoi(cells[7]));
    EXPECT_EQ(HexDigest(BytesOf(results.ends[0])), cells[8]);
  }
}

TEST_P(EveryBackend, AgreesWithTheScalarOneOnSeededTrials) {
  // The scalar one is checked against the best vector code, on more trials.
  const bool is_scalar = GetParam() == "scalar";
  const SimdBackend simd(2);
  const ScalarBackend scalar;
  const Backend& reference = is_scalar ? static_cast<const Backend&>(simd) : scalar;
  const uint64_t seed = SeedOf(GetParam());
  EXPECT_EQ(Verify(*backend, reference, is_scalar ? 120 : 19, seed), absl::OkStatus());
}

// If this fails, stored fingerprints no longer match new ones: raise kFingerprintVersion.
TEST_P(EveryBackend, KeepsTheStoredFormatAtEveryLength) {
  std::string bytes;
  for (const int length : {1, 2, 65, 384, kMaxVectorLength, 7}) {
    Fingerprint fingerprint;
    Must(backend->TakeFingerprints(TrialVectors(1, length, length), {&fingerprint, 1}));
    bytes.append(reinterpret_cast<const char*>(fingerprint.data()), sizeof(fingerprint));
  }
  EXPECT_EQ(HexDigest(bytes), "e8a5996759359269a821d2b266bcef4d83a91856f343e99c2fde9357271c8b9b");
}

TEST_P(EveryBackend, ConvergesOnlyBelowTheThreshold) {
  // In a flat field at -1, one cell's change is the whole frame's: 0.35 of its way to +1.
  Frame frame;
  frame.fill(-1);
  frame[77] = 1 - 0.40959F / kExtremeRate;
  EXPECT_EQ(OutcomeOf(frame).tick_count, 1);
  frame[77] = 1 - 0.40961F / kExtremeRate;
  EXPECT_EQ(OutcomeOf(frame).tick_count, 2);
}

TEST_P(EveryBackend, TestsConvergenceThenOscillationThenTheTickLimit) {
  const Frame slow = TrialFrames(3, 0).back();
  const int last = OutcomeOf(slow).tick_count;
  ASSERT_GT(last, kFirstCheckedTick);
  EXPECT_EQ(OutcomeOf(slow, {.max_tick_count = last}), (Outcome{last, State::kConverged}));
  EXPECT_EQ(OutcomeOf(slow, {.max_tick_count = last - 1}), (Outcome{last - 1, State::kChaotic}));
  EXPECT_EQ(OutcomeOf(slow, {.max_tick_count = 61, .oscillating_cell_count = 0}),
            (Outcome{61, State::kOscillating}));
  EXPECT_EQ(OutcomeOf(slow, {.max_tick_count = 60, .oscillating_cell_count = 0}),
            (Outcome{60, State::kChaotic}));
}

TEST_P(EveryBackend, TakesAnEmptyBatch) {
  EXPECT_EQ(Reason(ResultsOf(*backend, {})), "OK");
  EXPECT_EQ(Reason(backend->TakeFingerprints(TrialVectors(0, 8, 0), {})), "OK");
}

TEST(CompareResults, SeesOneBitOrOneTick) {
  const Results expected(2);
  Results seen(2);
  seen.ends[1][9] = -0.0F;
  EXPECT_EQ(CompareResults(seen, expected).message(), "cell 9 of frame 1 is -0, not 0");
  seen = expected;
  seen.outcomes[1].tick_count = 1;
  EXPECT_EQ(Reason(CompareResults(seen, expected)), "RESULTS_DIFFER");
}

}  // namespace
}  // namespace misa::automaton

#include "services/memory/automaton/hamming.h"

#include <bit>
#include <vector>

#include "gmock/gmock.h"
#include "hwy/targets.h"

#include "services/memory/automaton/pcg64.h"

namespace misa::automaton {
namespace {

void ExpectPlainCounts(size_t width) {
  constexpr size_t kRowCount = 101;
  Pcg64 generator(width);
  std::vector<uint64_t> rows(kRowCount * width);
  for (uint64_t& word : rows) word = generator.Next();
  const absl::Span<const uint64_t> query(rows.data(), width);
  for (size_t i = 0; i < width; ++i) rows[width + i] = ~query[i];
  std::vector<uint16_t> expected(kRowCount);
  for (size_t i = 0; i < rows.size(); ++i) {
    expected[i / width] += std::popcount(rows[i] ^ query[i % width]);
  }

  std::vector<uint16_t> all(kRowCount);
  HammingDistances(query, rows, absl::MakeSpan(all));
  EXPECT_EQ(all, expected);
  std::vector<uint16_t> chosen(4);
  HammingDistances(query, rows, {100, 0, 1, 100}, absl::MakeSpan(chosen));
  EXPECT_THAT(chosen, ::testing::ElementsAre(expected[100], 0, 64 * width, expected[100]));
  HammingDistances(query, {}, {});
}

TEST(HammingDistances, CountDifferingBitsOnEveryInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const size_t width : {8, 56, 64}) ExpectPlainCounts(width);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace misa::automaton

#include "services/memory/store/index.h"

#include <algorithm>
#include <bit>
#include <map>
#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace misa::memory {
namespace {

using automaton::Fingerprint;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using ::testing::UnorderedElementsAreArray;

class IndexTest : public ::testing::Test {
 protected:
  Fingerprint Draw() {
    Fingerprint fingerprint{};
    std::ranges::generate(fingerprint, std::ref(random));
    return fingerprint;
  }

  // With an eighth of its bits flipped.
  Fingerprint Near(Fingerprint fingerprint) {
    for (uint64_t& word : fingerprint) {
      uint64_t flips = random();
      for (int i = 0; i < 2; ++i) flips &= random();
      word ^= flips;
    }
    return fingerprint;
  }

  std::mt19937_64 random{7};  // NOLINT(bugprone-random-generator-seed)
  Index index;
};

int DifferingBits(const Fingerprint& a, const Fingerprint& b) {
  int count = 0;
  for (size_t i = 0; i < a.size(); ++i) count += std::popcount(a[i] ^ b[i]);
  return count;
}

TEST_F(IndexTest, AgreesWithAPlainMapThroughRandomPutsAndRemovals) {
  std::map<int64_t, Fingerprint> model;
  // It grows past two blocks, and then shrinks into one.
  for (const int removal_percent : {10, 90}) {
    for (int step = 0; step < 50'000; ++step) {
      const int64_t number = random() % 25'000;
      if (random() % 100 < removal_percent) {
        index.Remove(number);
        model.erase(number);
      } else {
        index.Put(number, model[number] = Draw(), {});
      }
    }
    ASSERT_EQ(index.size(), model.size());
    const Fingerprint query = Draw();
    std::vector<std::pair<int, int64_t>> ranked;
    ranked.reserve(model.size());
    for (const auto& [number, bits] : model) {
      ranked.emplace_back(DifferingBits(query, bits), number);
    }
    std::ranges::sort(ranked);
    std::vector<int64_t> expected(model.size() / Index::kSurvivorsPerPlace + 1);
    for (size_t i = 0; i < expected.size(); ++i) expected[i] = ranked[i].second;
    std::vector<int64_t> found = index.Shortlist(query, Filter(), expected.size());
    std::ranges::sort(expected);
    std::ranges::sort(found);
    EXPECT_EQ(found, expected);
  }
}

TEST_F(IndexTest, TheSampleKeepsTheNearWhereverTheyLie) {
  const Fingerprint query = Draw();
  const std::vector<int64_t> near = {0, 8191, 8192, 19'999};
  for (int number = 0; number < 20'000; ++number) {
    index.Put(number, std::ranges::count(near, number) > 0 ? Near(query) : Draw(), {});
  }
  EXPECT_THAT(index.Shortlist(query, Filter(), near.size()), UnorderedElementsAreArray(near));
}

TEST_F(IndexTest, ThreadsGiveTheSameShortlist) {
  for (int number = 0; number < 140'000; ++number) index.Put(number, Draw(), {});
  const Fingerprint query = Draw();
  EXPECT_EQ(index.Shortlist(query, Filter(), 100, 4), index.Shortlist(query, Filter(), 100, 1));
}

TEST_F(IndexTest, WhatAFilterRefusesTakesNoPlaceOnTheShortlist) {
  const Fingerprint query = Draw();
  for (int number = 0; number < 1000; ++number) index.Put(number, Near(query), {});
  const Filter published(View{.is_public = true});
  EXPECT_THAT(index.Shortlist(query, published, 2), IsEmpty());
  Traits traits;
  traits.published = true;
  index.Put(5, Draw(), traits);
  index.Put(1000, Draw(), traits);
  EXPECT_THAT(index.Shortlist(query, published, 2), UnorderedElementsAre(5, 1000));
}

}  // namespace
}  // namespace misa::memory

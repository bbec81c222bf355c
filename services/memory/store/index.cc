#include "services/memory/store/index.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <utility>

#include "absl/base/prefetch.h"

#include "common/base/workload.h"
#include "services/memory/automaton/hamming.h"

namespace misa::memory {
namespace {

using automaton::Fingerprint;

constexpr size_t kRowsPerBlock = 8192;
constexpr size_t kWordCount = std::tuple_size_v<Fingerprint>;
constexpr size_t kSampleWordCount = automaton::kWordsPerLine;
constexpr int kSampleBitCount = 64 * kSampleWordCount;

// Neighbouring rows of an attractor are correlated, so these lie far apart.
std::array<uint64_t, kSampleWordCount> SampleOf(const Fingerprint& fingerprint) {
  std::array<uint64_t, kSampleWordCount> sample{};
  for (size_t i = 0; i < kSampleWordCount; ++i) {
    sample[i] = fingerprint[i * (kWordCount / kSampleWordCount)];
  }
  return sample;
}

// How many rows lie at each distance, or nearer. It counts only some, since it need not be exact.
using Tally = std::array<size_t, kSampleBitCount + 1>;
constexpr size_t kTallyStep = 8;

Tally TallyOf(absl::Span<const uint16_t> distances) {
  Tally tally{};
  for (size_t i = 0; i < distances.size(); i += kTallyStep) tally[distances[i]] += kTallyStep;
  std::partial_sum(tally.begin(), tally.end(), tally.begin());
  return tally;
}

// With no branch, which would be mispredicted at each find.
std::vector<uint32_t> RowsWithin(absl::Span<const uint16_t> distances, size_t low, size_t high) {
  std::vector<uint32_t> rows(distances.size());
  size_t count = 0;
  for (uint32_t row = 0; row < distances.size(); ++row) {
    rows[count] = row;
    count += distances[row] - low <= high - low;
  }
  rows.resize(count);
  return rows;
}

void KeepAdmitted(const Filter& filter, absl::Span<const Traits> traits,
                  std::vector<uint32_t>& rows) {
  constexpr size_t kRowsAhead = 16;
  size_t count = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Traits& coming = traits[rows[std::min(i + kRowsAhead, rows.size() - 1)]];
    absl::PrefetchToLocalCache(&coming);
    absl::PrefetchToLocalCache(&coming.known_ms);
    if (filter.Admits(traits[rows[i]])) rows[count++] = rows[i];
  }
  rows.resize(count);
}

// One core cannot draw all that the memory can deliver, but a thread pays only for several blocks.
void ForEachBlock(int block_count, int thread_count, absl::FunctionRef<void(int)> task) {
  constexpr int kBlocksPerThread = 8;
  ForEachIndex(block_count, std::min(thread_count, block_count / kBlocksPerThread), [&](int block) {
    task(block);
    return absl::OkStatus();
  }).IgnoreError();
}

// Overwrites one row of `to` with the last of `from`, which it then removes. They may be the same.
template <typename Value>
void MoveLastRow(size_t width, std::vector<Value>& from, std::vector<Value>& to, size_t row) {
  const auto last = from.end() - width;
  if (&*last != &to[row * width]) std::move(last, from.end(), to.begin() + row * width);
  from.erase(last, from.end());
}

}  // namespace

void Index::Put(int64_t number, const Fingerprint& fingerprint, Traits traits) {
  Remove(number);
  const size_t position = size();
  positions_[number] = position;
  if (position % kRowsPerBlock == 0) blocks_.emplace_back();
  Block& block = blocks_.back();
  const auto sample = SampleOf(fingerprint);
  block.samples.insert(block.samples.end(), sample.begin(), sample.end());
  block.fingerprints.insert(block.fingerprints.end(), fingerprint.begin(), fingerprint.end());
  block.numbers.push_back(number);
  block.traits.push_back(std::move(traits));
}

void Index::Remove(int64_t number) {
  const auto found = positions_.find(number);
  if (found == positions_.end()) return;
  const size_t position = found->second;
  Block& last = blocks_.back();
  positions_[last.numbers.back()] = position;
  positions_.erase(number);

  Block& block = blocks_[position / kRowsPerBlock];
  const size_t row = position % kRowsPerBlock;
  MoveLastRow(kSampleWordCount, last.samples, block.samples, row);
  MoveLastRow(kWordCount, last.fingerprints, block.fingerprints, row);
  MoveLastRow(1, last.numbers, block.numbers, row);
  MoveLastRow(1, last.traits, block.traits, row);
  if (last.numbers.empty()) blocks_.pop_back();
}

std::vector<std::vector<uint32_t>> Index::Sift(const Fingerprint& query, const Filter& filter,
                                               size_t count, int thread_count) const {
  const auto sample = SampleOf(query);
  std::vector<uint16_t> distances(size());
  const auto distances_of = [&](size_t block) {
    return absl::MakeSpan(distances).subspan(block * kRowsPerBlock, kRowsPerBlock);
  };
  ForEachBlock(blocks_.size(), thread_count, [&](int i) {
    automaton::HammingDistances(sample, blocks_[i].samples, distances_of(i));
  });
  const Tally tally = TallyOf(distances);
  std::vector<std::vector<uint32_t>> survivors(blocks_.size());
  // Reading a row's traits is a cache miss, so this widens a band of distances only as far as the
  // filter makes it.
  std::atomic<size_t> found_count = 0;
  for (size_t low = 0, goal = count; low <= kSampleBitCount && found_count < count;) {
    const size_t high = std::lower_bound(&tally[low], &tally.back(), goal) - tally.data();
    ForEachBlock(blocks_.size(), thread_count, [&](int i) {
      std::vector<uint32_t> rows = RowsWithin(distances_of(i), low, high);
      if (!filter.AdmitsAll()) KeepAdmitted(filter, blocks_[i].traits, rows);
      survivors[i].insert(survivors[i].end(), rows.begin(), rows.end());
      found_count += rows.size();
    });
    low = high + 1;
    goal = tally[high] * count / (found_count + 1) * 5 / 4;
  }
  return survivors;
}

std::vector<int64_t> Index::Shortlist(const Fingerprint& query, const Filter& filter, size_t count,
                                      int thread_count) const {
  if (count == 0) return {};
  const auto survivors = Sift(query, filter, kSurvivorsPerPlace * count, thread_count);
  std::vector<std::vector<std::pair<uint16_t, int64_t>>> by_block(blocks_.size());
  ForEachBlock(blocks_.size(), thread_count, [&](int i) {
    const std::vector<uint32_t>& rows = survivors[i];
    std::vector<uint16_t> distances(rows.size());
    automaton::HammingDistances(query, blocks_[i].fingerprints, rows, absl::MakeSpan(distances));
    by_block[i].reserve(rows.size());
    for (size_t j = 0; j < rows.size(); ++j) {
      by_block[i].emplace_back(distances[j], blocks_[i].numbers[rows[j]]);
    }
  });
  std::vector<std::pair<uint16_t, int64_t>> ranked;
  for (const auto& part : by_block) ranked.insert(ranked.end(), part.begin(), part.end());
  std::vector<int64_t> numbers(std::min(count, ranked.size()));
  std::ranges::nth_element(ranked, ranked.begin() + numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = ranked[i].second;
  return numbers;
}

}  // namespace misa::memory

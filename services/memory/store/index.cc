#include "services/memory/store/index.h"

#include <algorithm>
#include <array>
#include <utility>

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

// The least distance within which `count` of those that it has seen lie. It only falls.
class Cutoff {
 public:
  explicit Cutoff(size_t count) : count_(count) {}

  int distance() const { return distance_; }

  // Takes one that is at most distance().
  void See(int distance) {
    ++counts_[distance];
    ++within_count_;
    while (within_count_ - counts_[distance_] >= count_) within_count_ -= counts_[distance_--];
  }

 private:
  const size_t count_;
  std::array<size_t, kSampleBitCount + 1> counts_{};
  size_t within_count_ = 0;
  int distance_ = kSampleBitCount;
};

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
                                               size_t count) const {
  const auto sample = SampleOf(query);
  Cutoff cutoff(count);
  std::vector<std::vector<uint16_t>> distances(blocks_.size());
  std::vector<std::vector<uint32_t>> survivors(blocks_.size());
  for (size_t i = 0; i < blocks_.size(); ++i) {
    const Block& block = blocks_[i];
    distances[i].resize(block.numbers.size());
    automaton::HammingDistances(sample, block.samples, absl::MakeSpan(distances[i]));
    for (uint32_t row = 0; const uint16_t distance : distances[i]) {
      // In this order, most rows' traits are never read.
      if (distance <= cutoff.distance() && filter.Admits(block.traits[row])) {
        cutoff.See(distance);
        survivors[i].push_back(row);
      }
      ++row;
    }
  }
  for (size_t i = 0; i < blocks_.size(); ++i) {
    std::erase_if(survivors[i],
                  [&](uint32_t row) { return distances[i][row] > cutoff.distance(); });
  }
  return survivors;
}

std::vector<int64_t> Index::Shortlist(const Fingerprint& query, const Filter& filter,
                                      size_t count) const {
  if (count == 0) return {};
  const auto survivors = Sift(query, filter, kSurvivorsPerPlace * count);
  std::vector<std::pair<uint16_t, int64_t>> ranked;
  std::vector<uint16_t> distances;
  for (size_t i = 0; i < blocks_.size(); ++i) {
    const std::vector<uint32_t>& rows = survivors[i];
    distances.resize(rows.size());
    automaton::HammingDistances(query, blocks_[i].fingerprints, rows, absl::MakeSpan(distances));
    for (size_t j = 0; j < rows.size(); ++j) {
      ranked.emplace_back(distances[j], blocks_[i].numbers[rows[j]]);
    }
  }
  std::vector<int64_t> numbers(std::min(count, ranked.size()));
  std::ranges::nth_element(ranked, ranked.begin() + numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = ranked[i].second;
  return numbers;
}

}  // namespace misa::memory

#ifndef MISA_SERVICES_MEMORY_STORE_INDEX_H_
#define MISA_SERVICES_MEMORY_STORE_INDEX_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "services/memory/automaton/rule.h"
#include "services/memory/store/filter.h"

namespace misa::memory {

// One collection's fingerprints, each under its memory's number. Thread-compatible.
//
// A scan is bound by the speed of memory, so it reads an eighth of each fingerprint, and the whole
// of only those that this sample puts near.
class Index {
 public:
  // How many pass the sample, for each place on the shortlist.
  static constexpr int kSurvivorsPerPlace = 20;

  size_t size() const { return positions_.size(); }

  // Takes the place of any with that number.
  void Put(int64_t number, const automaton::Fingerprint& fingerprint, Traits traits);

  // A number that it lacks is no error.
  void Remove(int64_t number);

  // Of those that the filter admits, the `count` with the fewest differing bits, in no order. That
  // is exact among the sample's survivors.
  std::vector<int64_t> Shortlist(const automaton::Fingerprint& query, const Filter& filter,
                                 size_t count, int thread_count = 1) const;

 private:
  // Rows lie in blocks, so that growing never needs room for a second copy of them all.
  struct Block {
    std::vector<uint64_t> samples;
    std::vector<uint64_t> fingerprints;
    std::vector<int64_t> numbers;
    std::vector<Traits> traits;
  };

  // For each block, the admitted rows whose samples are nearest: `count` in all, or a few more.
  std::vector<std::vector<uint32_t>> Sift(const automaton::Fingerprint& query, const Filter& filter,
                                          size_t count, int thread_count) const;

  std::vector<Block> blocks_;  // All but the last are full.
  absl::flat_hash_map<int64_t, size_t> positions_;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_STORE_INDEX_H_

#ifndef MISA_COMMON_TRAINING_TRACK_SAMPLE_H_
#define MISA_COMMON_TRAINING_TRACK_SAMPLE_H_

#include <cstdint>
#include <limits>
#include <map>
#include <random>
#include <vector>

#include "common/track/track.h"

namespace misa::training {

// Holds the tracks that stream past or, once they have too many fixes, a random choice of them. A
// track is kept whole, and one is kept however long it is.
class TrackSample {
 public:
  TrackSample(uint64_t seed, int64_t max_fix_count)
      : random_(seed), max_fix_count_(max_fix_count) {}

  void Add(Track track);

  // In the order in which they came.
  std::vector<Track> Take() &&;

 private:
  struct Entry {
    int64_t position = 0;
    Track track;
  };

  std::mt19937_64 random_;
  int64_t max_fix_count_;
  int64_t fix_count_ = 0;
  int64_t seen_count_ = 0;
  std::multimap<uint64_t, Entry> by_lot_;  // The lowest lots stay.
  // The lowest lot that had to go. A short track with a higher one must not slip into the gap.
  uint64_t cutoff_ = std::numeric_limits<uint64_t>::max();
};

}  // namespace misa::training

#endif  // MISA_COMMON_TRAINING_TRACK_SAMPLE_H_

#include "common/training/track_sample.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace misa::training {

void TrackSample::Add(Track track) {
  const uint64_t lot = random_();
  if (lot > cutoff_) return;
  fix_count_ += std::ssize(track.fixes);
  by_lot_.emplace(lot, Entry{seen_count_++, std::move(track)});
  while (fix_count_ > max_fix_count_ && by_lot_.size() > 1) {
    const auto highest = std::prev(by_lot_.end());
    cutoff_ = highest->first;
    fix_count_ -= std::ssize(highest->second.track.fixes);
    by_lot_.erase(highest);
  }
}

std::vector<Track> TrackSample::Take() && {
  std::vector<Entry*> entries;
  entries.reserve(by_lot_.size());
  for (auto& [lot, entry] : by_lot_) entries.push_back(&entry);
  std::ranges::sort(entries, {}, &Entry::position);
  std::vector<Track> tracks;
  tracks.reserve(entries.size());
  for (Entry* entry : entries) tracks.push_back(std::move(entry->track));
  return tracks;
}

}  // namespace misa::training

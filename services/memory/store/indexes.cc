#include "services/memory/store/indexes.h"

#include <utility>

#include "absl/container/flat_hash_map.h"

namespace misa::memory {

absl::Status Indexes::Follow(records::Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(const int64_t latest, index_log::LatestPosition(sql));
  const absl::MutexLock lock(follow_mutex_);
  if (position_ && *position_ >= latest) return absl::OkStatus();
  if (!position_ || latest - *position_ > index_log::kKeptEntryCount) {
    position_.reset();
    ABSL_RETURN_IF_ERROR(Reload(sql));
  } else {
    // Each takes in what the snapshot holds now, so it does no harm to repeat one after a failure.
    ABSL_ASSIGN_OR_RETURN(const auto entries, index_log::ReadAfter(sql, *position_));
    for (const index_log::Entry& entry : entries) ABSL_RETURN_IF_ERROR(Apply(sql, entry));
  }
  position_ = latest;
  return absl::OkStatus();
}

absl::Status Indexes::Reload(records::Sql& sql) {
  ABSL_ASSIGN_OR_RETURN(const auto collections, records::AllCollections(sql));
  const absl::MutexLock lock(mutex_);
  by_collection_.clear();  // First, since there may be no room for two.
  size_ = 0;
  absl::flat_hash_map<int64_t, Index*> by_id;
  for (const records::Collection& collection : collections) {
    by_id[collection.id] = &by_collection_[collection.name];
  }
  absl::Status read = records::ScanAll(sql, [&](int64_t collection_id, const Record& record) {
    if (!record.fingerprint) return;
    by_id.at(collection_id)->Put(record.number, *record.fingerprint, Traits(record.memory));
  });
  for (const auto& [collection, index] : by_collection_) size_ += std::ssize(index);
  return read;
}

absl::Status Indexes::Apply(records::Sql& sql, const index_log::Entry& entry) {
  std::vector<Record> present;
  ABSL_RETURN_IF_ERROR(records::FindEach(
      sql, entry.numbers, [&](Record record) { present.push_back(std::move(record)); }));
  const absl::MutexLock lock(mutex_);
  Index& index = by_collection_[entry.collection];
  size_ -= std::ssize(index);
  if (entry.numbers.empty()) index = Index();
  for (const int64_t number : entry.numbers) index.Remove(number);
  for (const Record& record : present) {
    if (record.fingerprint) index.Put(record.number, *record.fingerprint, Traits(record.memory));
  }
  size_ += std::ssize(index);
  if (index.size() == 0) by_collection_.erase(entry.collection);
  return absl::OkStatus();
}

std::vector<int64_t> Indexes::Shortlist(const CollectionName& collection,
                                        const automaton::Fingerprint& query, const Filter& filter,
                                        size_t count, int thread_count) const {
  const absl::ReaderMutexLock lock(mutex_);
  const auto found = by_collection_.find(collection);
  if (found == by_collection_.end()) return {};
  return found->second.Shortlist(query, filter, count, thread_count);
}

int64_t Indexes::size() const {
  const absl::ReaderMutexLock lock(mutex_);
  return size_;
}

std::map<std::string, int64_t> Indexes::SizesByStudy() const {
  std::map<std::string, int64_t> sizes;
  const absl::ReaderMutexLock lock(mutex_);
  for (const auto& [collection, index] : by_collection_) {
    sizes[collection.study_id] += std::ssize(index);
  }
  return sizes;
}

}  // namespace misa::memory

#include "common/training/model_cache.h"

#include <algorithm>
#include <functional>

#include "absl/time/clock.h"

namespace misa::training {

ModelCache::ModelCache(const std::string& kind, int64_t budget_bytes)
    : labels_{{"kind", kind}},
      budget_bytes_(budget_bytes),
      evictions_(metrics::Counter("misa_model_evictions_total",
                                  "Models that left memory to make room for others.", labels_)),
      load_seconds_(
          metrics::Seconds("misa_model_load_seconds", "How long models took to load.", labels_)),
      collector_(std::bind_front(&ModelCache::Collect, this)) {}

absl::StatusOr<std::shared_ptr<const void>> ModelCache::Get(
    const Key& key, absl::FunctionRef<absl::StatusOr<Loaded>()> load) {
  while (true) {
    const std::shared_ptr<Slot> slot = Use(key);
    const absl::MutexLock lock(slot->mutex);
    if (slot->model != nullptr) return slot->model;
    if (slot->failed) continue;
    const absl::Time start = absl::Now();
    const absl::StatusOr<Loaded> loaded = load();
    Settle(key, *slot, loaded);
    slot->failed = !loaded.ok();
    ABSL_RETURN_IF_ERROR(loaded.status());
    load_seconds_.Observe(absl::ToDoubleSeconds(absl::Now() - start));
    slot->model = loaded->model;
    return slot->model;
  }
}

bool ModelCache::Holds(const std::string& study_id) const {
  const absl::MutexLock lock(mutex_);
  const auto first = index_.lower_bound({.study_id = study_id});
  return first != index_.end() && first->first.study_id == study_id;
}

void ModelCache::DropIf(absl::FunctionRef<bool(const Resident&)> is_unwanted) {
  Entries leaving;
  const absl::MutexLock lock(mutex_);
  for (auto next = entries_.begin(); next != entries_.end();) {
    if (const auto entry = next++; is_unwanted(*entry)) Remove(entry, leaving);
  }
}

int64_t ModelCache::departure_count() const {
  const absl::MutexLock lock(mutex_);
  return departure_count_;
}

std::shared_ptr<ModelCache::Slot> ModelCache::Use(const Key& key) {
  const absl::MutexLock lock(mutex_);
  const auto [found, is_new] = index_.try_emplace(key);
  if (is_new) found->second = entries_.insert(entries_.end(), Entry{{.key = key}});
  entries_.splice(entries_.end(), entries_, found->second);
  found->second->use_time = absl::Now();
  return found->second->slot;
}

void ModelCache::Settle(const Key& key, const Slot& slot, const absl::StatusOr<Loaded>& loaded) {
  Entries leaving;
  const absl::MutexLock lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end() || found->second->slot.get() != &slot) return;  // It was dropped.
  const Entries::iterator newest = found->second;
  if (!loaded.ok()) {
    Remove(newest, leaving);
    return;
  }
  entries_.splice(entries_.end(), entries_, newest);
  newest->use_time = absl::Now();
  newest->bytes = std::max<int64_t>(loaded->bytes, 1);
  bytes_ += newest->bytes;
  for (auto next = entries_.begin(); bytes_ > budget_bytes_ && next != newest;) {
    const auto entry = next++;
    if (entry->bytes == 0) continue;
    Remove(entry, leaving);
    evictions_.Increment();
  }
}

void ModelCache::Remove(Entries::iterator entry, Entries& leaving) {
  bytes_ -= entry->bytes;
  ++departure_count_;
  index_.erase(entry->key);
  leaving.splice(leaving.end(), entries_, entry);
}

void ModelCache::Collect(metrics::Samples& samples) const {
  const absl::MutexLock lock(mutex_);
  samples.Add("misa_models_loaded", "Models in memory.", labels_, entries_.size());
  samples.Add("misa_model_memory_bytes", "The memory that they take.", labels_, bytes_);
  samples.Add("misa_model_memory_budget_bytes", "The memory that they may take.", labels_,
              budget_bytes_);
}

}  // namespace misa::training

#include "services/gateway/public/reply_cache.h"

#include <utility>

namespace misa::gateway {
namespace {

// About what the containers take for each entry and each response.
constexpr size_t kBookkeepingBytes = 128;

}  // namespace

std::shared_ptr<const Reply> ReplyCache::Find(const std::string& key, absl::Time now) const {
  const absl::MutexLock lock(mutex_);
  const auto found = entries_.find(key);
  return found != entries_.end() && now < found->second.end_time ? found->second.reply : nullptr;
}

int64_t ReplyCache::generation() const {
  const absl::MutexLock lock(mutex_);
  return generation_;
}

void ReplyCache::Store(const std::string& key, Reply reply, int64_t generation, absl::Time now) {
  size_t size = 2 * key.size() + kBookkeepingBytes;
  for (const std::string& response : reply) size += response.size() + kBookkeepingBytes;
  if (size > options_.max_bytes || options_.life <= absl::ZeroDuration()) return;

  const absl::MutexLock lock(mutex_);
  if (generation != generation_) return;
  for (; !keys_by_age_.empty(); keys_by_age_.pop_front()) {
    const auto oldest = entries_.find(keys_by_age_.front());
    if (now < oldest->second.end_time && size_bytes_ + size <= options_.max_bytes) break;
    size_bytes_ -= oldest->second.size_bytes;
    entries_.erase(oldest);
  }
  if (entries_.contains(key)) return;
  entries_[key] = {std::make_shared<Reply>(std::move(reply)), now + options_.life, size};
  keys_by_age_.push_back(key);
  size_bytes_ += size;
}

void ReplyCache::Clear() {
  const absl::MutexLock lock(mutex_);
  entries_.clear();
  keys_by_age_.clear();
  size_bytes_ = 0;
  ++generation_;
}

size_t ReplyCache::size_bytes() const {
  const absl::MutexLock lock(mutex_);
  return size_bytes_;
}

}  // namespace misa::gateway

#include "services/ingestion/judging/judge.h"

#include <algorithm>
#include <utility>

namespace misa::ingestion {
namespace {

// Enough rows that the overlap between two runs of the speed filter costs little.
constexpr int kRowsPerFilterRun = 1024;

bool IsDeployed(const AnimalRecord& animal, const Row& row) {
  bool has_deployment = false;
  for (const DeploymentRecord& deployment : animal.deployments) {
    if (!deployment.MayBeOfTag(row.tag)) continue;
    if (deployment.period().Contains(row.time_ms)) return true;
    has_deployment = true;
  }
  return !has_deployment;
}

}  // namespace

Judge::Judge(const AnimalRecord& animal, double limit_kmh, bool cut_at_start, Tally& tally)
    : animal_(animal),
      limit_kmh_(limit_kmh),
      tally_(tally),
      context_count_(cut_at_start ? kSpeedFilterReach : 0) {}

void Judge::Add(absl::Span<Entry> instant) {
  JudgeInstant(instant);
  for (Entry& added : instant) {
    Entry& entry = queue_.emplace_back(std::move(added));
    const Row& row = entry.row;
    if (row.is_usable()) {
      set_aside_streak_ = 0;
      window_.push_back({row.time_ms, geo::ToVector(row.place), row.error_m});
      if (context_count_ == 0) {
        waiting_.push_back(&entry);
      } else {
        --context_count_;
        entry.row.verdict = entry.stored_verdict.value_or(Verdict::kUsable);
      }
    } else if (++set_aside_streak_ == kMaxBridgedRows) {
      FilterSpeed(0);
      window_.clear();
      context_count_ = 0;
    }
    if (++added_since_filter_ >= kRowsPerFilterRun) FilterSpeed(kSpeedFilterReach);
  }
}

void Judge::Finish(bool cut_at_end) {
  FilterSpeed(cut_at_end ? kSpeedFilterReach : 0);
  for (Entry* entry : waiting_) {
    entry->row.verdict = entry->stored_verdict.value_or(Verdict::kUsable);
  }
  waiting_.clear();
}

std::optional<Entry> Judge::Take() {
  if (queue_.empty() || (!waiting_.empty() && waiting_.front() == &queue_.front())) {
    return std::nullopt;
  }
  Count(queue_.front());
  std::optional<Entry> entry = std::move(queue_.front());
  queue_.pop_front();
  return entry;
}

Verdict Judge::JudgeAlone(const Row& row, bool hidden_by_user) const {
  if (row.mark() == Mark::kHidden) return Verdict::kHidden;
  if (!row.has_position()) return Verdict::kNoPosition;
  if (hidden_by_user) return Verdict::kHidden;
  if (animal_.is_nobody()) return Verdict::kNoAnimal;
  if (row.future_dated) return Verdict::kFutureDate;
  if (!IsDeployed(animal_, row)) return Verdict::kOutsideDeployment;
  return Verdict::kUsable;
}

void Judge::JudgeInstant(absl::Span<Entry> instant) {
  // Another copy of a fix that a user has hidden must not take its place.
  const bool hidden_by_user = std::ranges::any_of(
      instant, [](const Entry& entry) { return entry.row.user_mark == Mark::kHidden; });
  const Entry* best = nullptr;
  for (Entry& entry : instant) {
    entry.row.verdict = JudgeAlone(entry.row, hidden_by_user);
    if (!entry.row.is_usable()) continue;
    if (best == nullptr || IsBetterCopy(entry.row, best->row)) best = &entry;
  }
  for (Entry& entry : instant) {
    if (!entry.row.is_usable() || &entry == best) continue;
    entry.row.verdict = Verdict::kDuplicate;
    if (entry.changed() && entry.row.place != best->row.place) {
      tally_.conflicts.Add(entry.row.time_ms);
    }
  }
}

void Judge::FilterSpeed(size_t undecided_count) {
  added_since_filter_ = 0;
  if (waiting_.size() <= undecided_count) return;
  const std::vector<Finding> findings = FindJumps(window_, limit_kmh_);
  const size_t first_waiting = window_.size() - waiting_.size();
  const size_t settled_count = waiting_.size() - undecided_count;
  for (size_t i = 0; i < settled_count; ++i) {
    Entry& entry = *waiting_[i];
    if (entry.row.mark() == Mark::kValid) continue;
    const Finding finding = findings[first_waiting + i];
    if (finding == Finding::kJump) entry.row.verdict = Verdict::kImpossibleJump;
    if (!entry.changed()) continue;
    if (finding == Finding::kJump) tally_.jumps.Add(entry.row.time_ms);
    if (finding == Finding::kKeptTooFast) tally_.kept_too_fast.Add(entry.row.time_ms);
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + settled_count);
  const size_t needed = std::min(window_.size(), waiting_.size() + kSpeedFilterReach);
  window_.erase(window_.begin(), window_.end() - needed);
}

void Judge::Count(const Entry& entry) {
  const Row& row = entry.row;
  if (entry.changed()) tally_.changed.Include(row.time_ms);
  if (entry.stored_verdict == row.verdict) return;
  if (entry.arrived) ++tally_.arrivals[static_cast<int>(row.verdict)];
  if (entry.stored_verdict == Verdict::kUsable) {
    ++tally_.now_set_aside_count;
    if (row.verdict == Verdict::kHidden) ++tally_.now_hidden_count;
  } else if (entry.stored_verdict && row.is_usable()) {
    ++tally_.now_usable_count;
  }
}

}  // namespace misa::ingestion

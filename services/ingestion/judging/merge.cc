#include "services/ingestion/judging/merge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "services/ingestion/rows/cells.h"

namespace misa::ingestion {
namespace {

bool HaveEventIds(const Row& a, const Row& b) { return a.event_id != 0 && b.event_id != 0; }

bool IsSameEvent(const Row& a, const Row& b) {
  if (HaveEventIds(a, b)) return a.event_id == b.event_id;
  return a.place == b.place && (a.tag == b.tag || a.tag.empty() || b.tag.empty());
}

bool IsSameCopy(const Row& a, const Row& b) {
  return a.event_id == b.event_id && a.place == b.place && a.error_m == b.error_m &&
         a.file_mark == b.file_mark && a.tag == b.tag && a.cells == b.cells;
}

void Update(Row& row, const Arrival& arrival) {
  const Row& update = arrival.row;
  if (HaveEventIds(row, update) || !IsBetterCopy(row, update)) {
    if (row.cells != update.cells) {
      // A blank cell is a correction only where the event id proves that the row is the same.
      const auto erased =
          HaveEventIds(row, update) ? arrival.file_columns : absl::Span<const int>();
      row.cells = OverlayCells(row.cells, update.cells, erased);
    }
    row.place = update.place;
    if (update.error_m > 0) row.error_m = update.error_m;
  } else {
    row.cells = OverlayCells(update.cells, row.cells);
  }
  if (update.event_id != 0) row.event_id = update.event_id;
  if (update.file_mark != Mark::kNone) row.file_mark = update.file_mark;
  if (update.user_mark != Mark::kNone) row.user_mark = update.user_mark;
  if (!update.tag.empty()) row.tag = update.tag;
  row.future_dated &= update.future_dated;
  row.placed_by_tag &= update.placed_by_tag;
}

Entry NewEntry(Arrival& arrival) {
  return {.row = std::move(arrival.row), .arrived = arrival.file != Arrival::kNoFile};
}

void MergeFile(absl::Span<Arrival> arrivals, std::vector<Entry>& entries) {
  std::vector<bool> claimed(entries.size());
  std::vector<bool> merged(arrivals.size());
  size_t first_unclaimed = 0;
  for (const auto matches : {IsSameCopy, IsSameEvent}) {
    for (size_t a = 0; a < arrivals.size(); ++a) {
      while (first_unclaimed < claimed.size() && claimed[first_unclaimed]) ++first_unclaimed;
      for (size_t e = first_unclaimed; e < claimed.size() && !merged[a]; ++e) {
        if (claimed[e] || !matches(entries[e].row, arrivals[a].row)) continue;
        Update(entries[e].row, arrivals[a]);
        entries[e].arrived |= arrivals[a].file != Arrival::kNoFile;
        claimed[e] = merged[a] = true;
      }
    }
  }
  for (size_t a = 0; a < arrivals.size(); ++a) {
    if (!merged[a]) entries.push_back(NewEntry(arrivals[a]));
  }
}

}  // namespace

bool IsBetterCopy(const Row& a, const Row& b) {
  const auto error_m = [](const Row& row) { return row.error_m > 0 ? row.error_m : INFINITY; };
  if (error_m(a) != error_m(b)) return error_m(a) < error_m(b);
  return CountCells(a.cells) > CountCells(b.cells);
}

void MergeInstant(absl::Span<Arrival> arrivals, std::vector<Entry>& entries) {
  if (arrivals.empty()) return;
  if (arrivals.size() == 1 && entries.empty()) {  // By far the commonest case.
    entries.push_back(NewEntry(arrivals.front()));
    return;
  }
  // A later file may undo what an earlier one changed, so only the outcome is compared.
  const std::vector<Entry> before = entries;
  std::ranges::stable_sort(arrivals, {}, &Arrival::file);
  while (!arrivals.empty()) {
    const size_t count =
        std::ranges::upper_bound(arrivals, arrivals[0].file, {}, &Arrival::file) - arrivals.begin();
    MergeFile(arrivals.first(count), entries);
    arrivals.remove_prefix(count);
  }
  for (size_t e = 0; e < before.size(); ++e) entries[e].altered |= entries[e].row != before[e].row;
}

}  // namespace misa::ingestion

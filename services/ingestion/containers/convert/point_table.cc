#include "services/ingestion/containers/convert/point_table.h"

#include <algorithm>
#include <array>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/kinds.h"
#include "services/ingestion/containers/limits.h"
#include "services/ingestion/rows/cells.h"

namespace misa::ingestion {
namespace {

// The cells that every point has, in the order of the table's columns.
enum PointCell : size_t {
  kLongitudeCell,
  kLatitudeCell,
  kTimeCell,
  kTrackCell,
  kLabelCell,
  kFixedCellCount
};

constexpr auto kGenericWords = std::to_array<std::string_view>(
    {"all",       "argos",  "data",     "document", "event",     "events",    "everything",
     "fastloc",   "fix",    "fixes",    "folder",   "gps",       "layer",     "location",
     "locations", "my",     "new",      "path",     "paths",     "placemark", "placemarks",
     "places",    "point",  "points",   "position", "positions", "sheet",     "temporary",
     "track",     "tracks", "untitled", "waypoint", "waypoints"});

bool IsDigit(char c) { return absl::ascii_isdigit(c); }

// "2024-05", "31.05.2024", "13:29".
bool LooksLikeATime(std::string_view name) {
  std::string shape(name);
  std::ranges::replace_if(shape, IsDigit, '0');
  std::ranges::replace_if(shape, [](char c) { return c == '/' || c == '.'; }, '-');
  return absl::StrContains(shape, "0:00") || absl::StrContains(shape, "-00-00") ||
         absl::StrContains(shape, "-0-00") ||
         (shape == "0000-00" && (name.starts_with("19") || name.starts_with("20")));
}

}  // namespace

bool CouldNameAnAnimal(std::string_view name) {
  if (name.empty() || LooksLikeATime(name)) return false;
  const std::string lower = absl::AsciiStrToLower(name);
  bool any_generic = false;
  for (const std::string_view word : absl::StrSplit(lower, absl::ByAnyChar(" _-"))) {
    if (std::ranges::count(kGenericWords, word) > 0) {
      any_generic = true;
    } else if (!word.empty()) {
      return true;
    }
  }
  return !any_generic;
}

absl::Status PointTable::Add(const MarkedPoint& point) {
  const size_t size_before = points_.bytes().size();
  points_.String(point.longitude);
  points_.String(point.latitude);
  points_.String(point.time);
  points_.String(point.track);
  points_.String(point.label);
  points_.Varint(point.values.size());
  for (const auto& [name, text] : point.values) {
    const auto [entry, is_new] = column_numbers_.try_emplace(name, columns_.size());
    if (is_new) columns_.push_back(name);
    points_.Varint(entry->second);
    points_.String(text);
  }
  ++point_count_;
  any_time_ |= !point.time.empty();
  any_track_ |= !point.track.empty();
  any_label_ |= !point.label.empty();
  if (points_.bytes().size() - size_before > kMaxCellRowBytes) return CellRowTooLong(file_);
  if (columns_.size() + kFixedCellCount <= kMaxColumnCount) return absl::OkStatus();
  return FileError({file_},
                   absl::StrCat("its points have more than the limit of ", kMaxColumnCount,
                                " kinds of value. Remove those that you do not need."),
                   "TOO_MANY_COLUMNS");
}

bool PointTable::Unpack(ByteReader& reader, std::vector<std::string_view>& cells) const {
  cells.assign(kFixedCellCount + columns_.size(), {});
  for (size_t cell = 0; cell < kFixedCellCount; ++cell) cells[cell] = reader.String();
  const uint64_t value_count = reader.Varint();
  for (uint64_t value = 0; value < value_count; ++value) {
    const size_t column = reader.Varint();
    cells[kFixedCellCount + column] = reader.String();
  }
  return any_time_ ? !cells[kTimeCell].empty() : value_count > 0;
}

bool PointTable::LabelsNameAnimals() const {
  absl::flat_hash_set<std::string_view> tracks;
  absl::flat_hash_set<std::string_view> labels;
  size_t fix_count = 0;
  std::vector<std::string_view> cells;
  for (ByteReader reader(points_.bytes()); !reader.done();) {
    if (!Unpack(reader, cells)) continue;
    ++fix_count;
    tracks.insert(cells[kTrackCell]);
    const bool is_new = labels.insert(cells[kLabelCell]).second;
    if (tracks.size() > 1 || (is_new && !CouldNameAnAnimal(cells[kLabelCell]))) return false;
  }
  return fix_count > 0 && 2 * labels.size() <= fix_count;
}

absl::Status PointTable::SendTo(Receiver& receiver, bool utc) const {
  if (!any_time_ && columns_.empty()) {
    return receiver.Skip(file_,
                         "it has no points with times. Export the fixes, and not their line.");
  }
  const bool by_label = LabelsNameAnimals();
  std::vector<std::string_view> cells = {kLongitudeColumn, kLatitudeColumn, kTimeColumn,
                                         kTrackColumn, "point-label"};
  cells.insert(cells.end(), columns_.begin(), columns_.end());

  // The format's own place and time win over values of the same name.
  std::vector<size_t> kept = {kLongitudeCell, kLatitudeCell};
  if (any_time_) kept.push_back(kTimeCell);
  if (any_track_ || by_label) kept.push_back(kTrackCell);
  if (any_label_ && !by_label) kept.push_back(kLabelCell);
  for (size_t cell = kFixedCellCount; cell < cells.size(); ++cell) {
    const auto same_name = [&](size_t other) { return cells[other] == cells[cell]; };
    if (std::ranges::none_of(kept, same_name)) kept.push_back(cell);
  }
  std::vector<std::string_view> row(kept.size());
  const auto send_row = [&] {
    std::ranges::transform(kept, row.begin(), [&](size_t cell) { return cells[cell]; });
    return receiver.AddRow(row);
  };

  ABSL_RETURN_IF_ERROR(receiver.StartTable({.file = std::string(file_), .times_are_utc = utc}));
  ABSL_RETURN_IF_ERROR(send_row());
  int64_t marker_count = 0;
  for (ByteReader reader(points_.bytes()); !reader.done();) {
    if (!Unpack(reader, cells)) {
      ++marker_count;
      continue;
    }
    if (by_label) cells[kTrackCell] = cells[kLabelCell];
    if (cells[kTrackCell].empty()) cells[kTrackCell] = StemOf(file_);
    ABSL_RETURN_IF_ERROR(send_row());
  }
  if (marker_count == 0) return absl::OkStatus();
  return receiver.Note(absl::StrCat("Points with no time were left out of ", Quoted(file_), ": ",
                                    marker_count, "."));
}

}  // namespace misa::ingestion

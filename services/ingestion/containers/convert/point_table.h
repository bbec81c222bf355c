#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_POINT_TABLE_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_POINT_TABLE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "common/base/status.h"
#include "services/ingestion/containers/receiver.h"
#include "services/ingestion/rows/bytes.h"

namespace misa::ingestion {

// A point of GPX or KML. Any part may be empty.
struct MarkedPoint {
  std::string longitude;
  std::string latitude;
  std::string time;
  std::string track;  // The name of the track or folder that holds it.
  std::string label;  // Its own name.
  std::vector<std::pair<std::string, std::string>> values;
};

// False for "Argos Positions", "Track 1" and "2024-05-31", which name no animal.
bool CouldNameAnAnimal(std::string_view name);

// Makes one table of points that each bring their own columns.
//
// Its column of tracks has the points' tracks. If they are all in one, and their labels repeat, it
// has the labels. Points with no time are markers, and are left out, unless no point has one: then
// the time may be among the values.
class PointTable {
 public:
  // `file` must outlive it.
  explicit PointTable(std::string_view file) : file_(file) {}

  absl::Status Add(const MarkedPoint& point);

  int64_t size() const { return point_count_; }
  bool HasColumn(std::string_view name) const { return column_numbers_.contains(name); }

  // Skips the file if it has no point to give.
  absl::Status SendTo(Receiver& receiver, bool utc) const;

 private:
  // Fills a cell for each of the fixed parts and `columns_`. Returns whether the point is a fix.
  bool Unpack(ByteReader& reader, std::vector<std::string_view>& cells) const;
  // Whether the labels, and not the tracks, name the animals.
  bool LabelsNameAnimals() const;

  const std::string_view file_;
  std::vector<std::string> columns_;  // Of the values.
  absl::flat_hash_map<std::string, size_t> column_numbers_;
  ByteWriter points_;
  int64_t point_count_ = 0;
  bool any_time_ = false;
  bool any_track_ = false;
  bool any_label_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_POINT_TABLE_H_

#include "services/ingestion/containers/convert/gpx.h"

#include <string>
#include <utility>

#include "services/ingestion/containers/convert/point_table.h"
#include "services/ingestion/containers/convert/xml.h"

namespace misa::ingestion {
namespace {

class GpxReader {
 public:
  explicit GpxReader(std::string_view file) : file_(file), track_points_(file), waypoints_(file) {}

  absl::Status Visit(const XmlPath& path) {
    const std::string& name = path.name();
    if (name == "trkpt") return EndPoint(path, track_points_);
    if (name == "wpt" || name == "rtept") return EndPoint(path, waypoints_);
    if (name == "trk" || name == "rte") {
      track_.clear();
    } else if (path.Is("trk", "name") || path.Is("rte", "name")) {
      track_ = path.text();
    } else if (path.IsWithin("trkpt") || path.IsWithin("wpt") || path.IsWithin("rtept")) {
      AddToPoint(path);
    }
    return absl::OkStatus();
  }

  absl::Status SendTo(Receiver& receiver) const {
    if (track_points_.size() == 0) return waypoints_.SendTo(receiver, /*utc=*/true);
    ABSL_RETURN_IF_ERROR(track_points_.SendTo(receiver, /*utc=*/true));
    if (waypoints_.size() == 0) return absl::OkStatus();
    return receiver.Note(absl::StrCat("Only the tracks of ", Quoted(file_),
                                      " were read. Waypoints left out: ", waypoints_.size(), "."));
  }

 private:
  void AddToPoint(const XmlPath& path) {
    if (path.text().empty()) return;
    const bool is_standard = !path.IsWithin("extensions");
    if (is_standard && path.name() == "time") {
      point_.time = path.text();
    } else if (is_standard && path.name() == "name") {
      point_.label = path.text();
    } else {
      point_.values.emplace_back(path.name(), path.text());
    }
  }

  absl::Status EndPoint(const XmlPath& path, PointTable& table) {
    point_.longitude = path.up(0).Attribute("lon");
    point_.latitude = path.up(0).Attribute("lat");
    point_.track = track_;
    return table.Add(std::exchange(point_, {}));
  }

  const std::string_view file_;
  PointTable track_points_;
  PointTable waypoints_;
  std::string track_;
  MarkedPoint point_;
};

}  // namespace

absl::Status ReadGpx(const SourceFile& file, Receiver& receiver) {
  GpxReader reader(file.name);
  ABSL_RETURN_IF_ERROR(
      ReadXml(file.name, "GPX", file.bytes, [&](const XmlPath& it) { return reader.Visit(it); }));
  return reader.SendTo(receiver);
}

}  // namespace misa::ingestion

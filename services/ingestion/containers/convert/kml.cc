#include "services/ingestion/containers/convert/kml.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"

#include "services/ingestion/containers/convert/point_table.h"
#include "services/ingestion/containers/convert/xml.h"

namespace misa::ingestion {
namespace {

// Wildlife Computers' portal keeps a fix's time there, in UTC like all of its files.
constexpr std::string_view kWildlifeComputersTime = "LocTime";

// "-166.5,53.7,0" in a Point, and "-166.5 53.7 0" in a track.
void SetPlace(std::string_view coordinates, MarkedPoint& point) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(coordinates, absl::ByAnyChar(", \t\r\n"), absl::SkipEmpty());
  point.longitude = parts.first;
  point.latitude = parts.second;
}

class KmlReader {
 public:
  explicit KmlReader(std::string_view file) : file_(file), points_(file) {}

  absl::Status Visit(const XmlPath& path) {
    if (path.name() == "Placemark") return EndPlacemark(std::exchange(placemark_, {}));
    if (path.name() == "Track") return EndTrack();
    if (path.IsWithin("Track")) {
      AddToTrack(path);
    } else if (path.IsWithin("Placemark")) {
      AddToPlacemark(path);
    } else if (path.Is("Folder", "name") || path.Is("Document", "name")) {
      if (CouldNameAnAnimal(path.text())) folders_[path.depth() - 1] = path.text();
    } else {
      folders_.erase(path.depth());
    }
    return absl::OkStatus();
  }

  absl::Status SendTo(Receiver& receiver) const {
    return points_.SendTo(receiver, points_.HasColumn(kWildlifeComputersTime));
  }

 private:
  struct Track {
    std::vector<std::string> times;
    std::vector<std::string> places;
    std::map<std::string, std::vector<std::string>, std::less<>> values;
  };

  struct Placemark {
    MarkedPoint point;
    bool is_point = false;
    std::vector<Track> tracks;
  };

  void AddToPlacemark(const XmlPath& path) {
    MarkedPoint& point = placemark_.point;
    if (path.Is("Placemark", "name")) {
      point.label = path.text();
    } else if (path.Is("Point", "coordinates")) {
      SetPlace(path.text(), point);
      placemark_.is_point = true;
    } else if (path.Is("TimeStamp", "when") || path.Is("TimeSpan", "begin")) {
      if (path.up(2).name == "Placemark") point.time = path.text();  // A camera has one too.
    } else if (path.Is("Data", "value")) {
      point.values.emplace_back(path.up(1).Attribute("name"), path.text());
    } else if (path.name() == "SimpleData") {
      point.values.emplace_back(path.up(0).Attribute("name"), path.text());
    }
  }

  void AddToTrack(const XmlPath& path) {
    if (path.Is("Track", "when")) {
      track_.times.emplace_back(path.text());
    } else if (path.Is("Track", "coord")) {
      track_.places.emplace_back(path.text());
    } else if (path.Is("SimpleArrayData", "value")) {
      track_.values[std::string(path.up(1).Attribute("name"))].emplace_back(path.text());
    }
  }

  absl::Status EndTrack() {
    if (track_.times.size() != track_.places.size()) {
      return FileError({file_}, absl::StrCat("a track has ", track_.times.size(), " times and ",
                                             track_.places.size(), " places. Export it again."));
    }
    placemark_.tracks.push_back(std::exchange(track_, {}));
    return absl::OkStatus();
  }

  absl::Status EndPlacemark(Placemark placemark) {
    MarkedPoint& point = placemark.point;
    if (!folders_.empty()) point.track = folders_.rbegin()->second;
    if (placemark.tracks.empty()) return placemark.is_point ? points_.Add(point) : absl::OkStatus();
    if (CouldNameAnAnimal(point.label)) point.track = point.label;
    const size_t shared_count = point.values.size();
    for (const Track& track : placemark.tracks) {
      for (size_t i = 0; i < track.times.size(); ++i) {
        point.time = track.times[i];
        SetPlace(track.places[i], point);
        point.values.resize(shared_count);
        for (const auto& [name, texts] : track.values) {
          if (i < texts.size()) point.values.emplace_back(name, texts[i]);
        }
        ABSL_RETURN_IF_ERROR(points_.Add(point));
      }
    }
    return absl::OkStatus();
  }

  const std::string_view file_;
  PointTable points_;
  std::map<size_t, std::string> folders_;  // The open ones that could name an animal, by depth.
  Placemark placemark_;
  Track track_;
};

}  // namespace

absl::Status ReadKml(const SourceFile& file, Receiver& receiver) {
  KmlReader reader(file.name);
  ABSL_RETURN_IF_ERROR(
      ReadXml(file.name, "KML", file.bytes, [&](const XmlPath& it) { return reader.Visit(it); }));
  return reader.SendTo(receiver);
}

}  // namespace misa::ingestion

#include "cli/arguments.h"

#include <filesystem>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "cli/geojson.h"
#include "common/base/files.h"
#include "common/rpc/convert.h"

namespace misa::cli {

absl::StatusOr<v1::Area> ParseArea(const std::string& text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, ',');
  geo::LatLng center;
  if (double radius_km = 0; parts.size() == 3 && absl::SimpleAtod(parts[0], &center.latitude) &&
                            absl::SimpleAtod(parts[1], &center.longitude) &&
                            absl::SimpleAtod(parts[2], &radius_km)) {
    v1::Area area;
    *area.mutable_circle()->mutable_center() = rpc::ToProto(center);
    area.mutable_circle()->set_radius_km(radius_km);
    return area;
  }
  const absl::StatusOr<std::string> json = ReadFile(text);
  if (json.ok()) return ReadGeoJsonArea(*json);
  return InvalidArgument(
      "INVALID_AREA",
      absl::StrCat("--area must be LATITUDE,LONGITUDE,RADIUS_KM or a GeoJSON file. ",
                   json.status().message(), "."));
}

std::string StudyNameOf(const std::string& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    return std::filesystem::canonical(path, error).filename();
  std::string name = std::filesystem::path(path).filename();
  for (const std::string_view suffix :
       {".gz",      ".bz2", ".xz",  ".zst", ".tgz",       ".tar",
        ".zip",     ".7z",  ".csv", ".tsv", ".txt",       ".xlsx",
        ".parquet", ".gpx", ".kml", ".kmz", ".geojson",   ".json",
        ".gpkg",    ".shp", ".dbf", ".cpg", ".reference", "-reference-data"}) {
    if (name.size() > suffix.size() && absl::EndsWithIgnoreCase(name, suffix)) {
      name.resize(name.size() - suffix.size());
    }
  }
  return name;
}

}  // namespace misa::cli

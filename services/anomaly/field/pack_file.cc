#include "services/anomaly/field/pack_file.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

#include "services/anomaly/digest.h"

namespace misa::anomaly {
namespace {

constexpr std::string_view kPackName = "MISA field pack ";
constexpr std::string_view kPackVersion = "1\n";

std::string Positions(const v1::AreaOutline::Line& line) {
  std::vector<std::string> positions(std::min(line.latitudes_size(), line.longitudes_size()));
  for (int i = 0; i < std::ssize(positions); ++i) {
    positions[i] = absl::StrFormat("[%.17g,%.17g]", line.longitudes(i), line.latitudes(i));
  }
  return absl::StrJoin(positions, ",");
}

std::string Feature(std::string_view type, std::string_view coordinates) {
  return absl::StrFormat(
      R"({"type":"Feature","properties":{},"geometry":{"type":"%s","coordinates":[%s]}})", type,
      coordinates);
}

}  // namespace

std::string WritePack(const v1::FieldPack& pack) {
  const std::string body = pack.SerializeAsString();
  return absl::StrCat(kPackName, kPackVersion, Sha256(body), body);
}

absl::StatusOr<v1::FieldPack> ReadPack(std::string_view bytes) {
  if (!absl::ConsumePrefix(&bytes, kPackName)) {
    return InvalidArgument("NOT_A_PACK", "This is not a field pack. `misa field pack` makes one.");
  }
  if (!absl::ConsumePrefix(&bytes, kPackVersion)) {
    return InvalidArgument(
        "PACK_FORMAT_UNSUPPORTED",
        "Another version of MISA made this pack. Use the same one on both machines.");
  }
  const std::string_view body = bytes.substr(std::min(bytes.size(), kDigestSize));
  v1::FieldPack pack;
  if (!bytes.starts_with(Sha256(body)) || !pack.ParseFromString(body)) {
    return InvalidArgument("PACK_DAMAGED", "The pack is damaged or cut short. Copy it again.");
  }
  return pack;
}

std::string ToGeoJson(const v1::AreaOutline& outline) {
  std::vector<std::string> features;
  for (const v1::AreaOutline::Polygon& polygon : outline.polygons()) {
    std::vector<std::string> rings;
    for (const auto& ring : polygon.rings())
      rings.push_back(absl::StrCat("[", Positions(ring), "]"));
    features.push_back(Feature("Polygon", absl::StrJoin(rings, ",")));
  }
  for (const v1::AreaOutline::Line& line : outline.lines()) {
    features.push_back(
        Feature(line.latitudes_size() == 1 ? "MultiPoint" : "LineString", Positions(line)));
  }
  return absl::StrCat(R"({"type":"FeatureCollection","features":[)", absl::StrJoin(features, ","),
                      "]}");
}

}  // namespace misa::anomaly

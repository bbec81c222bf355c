#include "common/rpc/study_areas.h"

#include <algorithm>
#include <utility>

namespace misa::rpc {
namespace {

void WriteLine(const geo::Line& line, v1::AreaOutline::Line& proto) {
  for (const geo::LatLng place : line) {
    proto.add_latitudes(place.latitude);
    proto.add_longitudes(place.longitude);
  }
}

geo::Line ToLine(const v1::AreaOutline::Line& proto) {
  geo::Line line(std::min(proto.latitudes_size(), proto.longitudes_size()));
  for (int i = 0; i < std::ssize(line); ++i) line[i] = {proto.latitudes(i), proto.longitudes(i)};
  return line;
}

}  // namespace

absl::StatusOr<std::vector<StudyArea>> ReadAreas(const Client& ingestion, const Call& call,
                                                 std::string_view study) {
  v1::ListAreasRequest request;
  request.set_study(study);
  request.set_include_outlines(true);
  std::vector<StudyArea> areas;
  do {
    ABSL_ASSIGN_OR_RETURN(auto page, ingestion.Ask<v1::ListAreasResponse>(call, request));
    for (v1::NamedArea& area : *page.mutable_areas()) {
      ABSL_ASSIGN_OR_RETURN(geo::Region region, geo::Region::Create(ToOutline(area)));
      area.clear_outline();
      areas.push_back({std::move(area), std::move(region)});
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return areas;
}

v1::AreaOutline ToProto(const geo::Outline& outline) {
  v1::AreaOutline proto;
  for (const geo::Outline::Polygon& rings : outline.polygons) {
    v1::AreaOutline::Polygon& polygon = *proto.add_polygons();
    for (const geo::Line& ring : rings) WriteLine(ring, *polygon.add_rings());
  }
  for (const geo::Line& line : outline.lines) WriteLine(line, *proto.add_lines());
  return proto;
}

geo::Outline ToOutline(const v1::NamedArea& area) {
  geo::Outline outline{.buffer_km = area.buffer_km()};
  for (const v1::AreaOutline::Polygon& polygon : area.outline().polygons()) {
    geo::Outline::Polygon& rings = outline.polygons.emplace_back();
    for (const v1::AreaOutline::Line& ring : polygon.rings()) rings.push_back(ToLine(ring));
  }
  for (const auto& line : area.outline().lines()) outline.lines.push_back(ToLine(line));
  return outline;
}

}  // namespace misa::rpc

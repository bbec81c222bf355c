#include "cli/commands/target_area.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"

#include "cli/input/arguments.h"
#include "common/geo/map_shapes.h"
#include "common/rpc/convert.h"
#include "misa/v1/areas.pb.h"

namespace misa::cli {
namespace {

constexpr size_t kMostForecastCorners = 10'000;
constexpr double kFinestStepDegrees = 0.1;

// As finely as a forecast allows. The ring itself must not have too many.
geo::Line AddCorners(const geo::Line& ring) {
  for (double step_degrees = kFinestStepDegrees;; step_degrees *= 2) {
    geo::Line corners;
    geo::LatLng from = ring.back();
    for (const geo::LatLng to : ring) {
      const geo::Line edge = geo::WalkStraightEdge(std::exchange(from, to), to, step_degrees);
      corners.insert(corners.end(), edge.begin(), edge.end());
      if (corners.size() > kMostForecastCorners) break;
    }
    if (corners.size() <= kMostForecastCorners) return corners;
  }
}

// A file's and a stored area's edges are straight in longitude and latitude, and a forecast's are
// great circles. A ring that the forecast will refuse is left as it is.
v1::Area KeepEdgesStraight(v1::Area area) {
  geo::Line ring;
  for (const v1::Point& vertex : area.polygon().vertices()) ring.push_back(rpc::ToPlace(vertex));
  if (!ring.empty() && ring.front() == ring.back()) ring.pop_back();
  if (ring.size() < 3 || ring.size() > kMostForecastCorners ||
      !std::ranges::all_of(ring, geo::IsValid)) {
    return area;
  }
  area.mutable_polygon()->clear_vertices();
  for (const geo::LatLng corner : AddCorners(ring)) {
    *area.mutable_polygon()->add_vertices() = rpc::ToProto(corner);
  }
  return area;
}

v1::Point PlaceOnLine(const v1::AreaOutline::Line& line, int index) {
  return rpc::ToProto(geo::LatLng{line.latitudes(index), line.longitudes(index)});
}

absl::StatusOr<v1::Area> ToCircleOrRing(const v1::NamedArea& named) {
  const auto& polygons = named.outline().polygons();
  const auto& lines = named.outline().lines();
  v1::Area area;
  if (polygons.empty() && lines.size() == 1 && lines[0].latitudes_size() == 1) {
    *area.mutable_circle()->mutable_center() = PlaceOnLine(lines[0], 0);
    area.mutable_circle()->set_radius_km(named.buffer_km());
    return area;
  }
  if (lines.empty() && polygons.size() == 1 && polygons[0].rings_size() == 1 &&
      named.buffer_km() == 0) {
    const v1::AreaOutline::Line& ring = polygons[0].rings(0);
    for (int i = 0; i < ring.latitudes_size(); ++i) {
      *area.mutable_polygon()->add_vertices() = PlaceOnLine(ring, i);
    }
    return KeepEdgesStraight(std::move(area));
  }
  return InvalidArgument(
      "INVALID_AREA",
      absl::StrCat("A forecast takes one point with a buffer, or one polygon with no holes and no "
                   "buffer, and ",
                   named.name(),
                   " is neither. Give a circle around it as LATITUDE,LONGITUDE,RADIUS_KM. "
                   "`misa alerts warn` takes any area."));
}

}  // namespace

absl::StatusOr<v1::Area> FindTargetArea(const Session& session, const std::string& study,
                                        const std::string& text) {
  std::error_code error;
  const bool is_file = text == "-" || (std::filesystem::exists(text, error) &&
                                       !std::filesystem::is_directory(text, error));
  if (is_file || ParsePlace(text).ok()) {
    ABSL_ASSIGN_OR_RETURN(v1::Area area, ParseArea(text));
    return KeepEdgesStraight(std::move(area));
  }

  v1::ListAreasRequest request;
  request.set_study(study);
  request.set_include_outlines(true);
  rpc::Call call = session.call;
  call.view = {};  // The view is the forecast's. The public one has no areas.
  ABSL_ASSIGN_OR_RETURN(const auto all,
                        session.ingestion.ListAll<v1::ListAreasResponse>(call, request));
  const auto found = std::ranges::find(all.areas(), text, &v1::NamedArea::name);
  if (found != all.areas().end()) return ToCircleOrRing(*found);
  return NotFound("AREA_NOT_FOUND",
                  absl::StrCat("--area is \"", text,
                               "\", which is no area of the study, no file and not "
                               "LATITUDE,LONGITUDE,RADIUS_KM. `misa areas` lists the areas."));
}

}  // namespace misa::cli

#include "services/habitat/layers/convert/georeference.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_srs_api.h>
#include <proj.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>

#include "absl/cleanup/cleanup.h"

namespace misa::habitat {
namespace {

struct DestroyProj {
  void operator()(PJ* object) const { proj_destroy(object); }
};
using ProjObject = std::unique_ptr<PJ, DestroyProj>;

MapPoint ToMap(const Grid& grid, double column, double row) {
  const std::array<double, 6>& m = grid.to_map;
  return {m[0] + column * m[1] + row * m[2], m[3] + column * m[4] + row * m[5]};
}

bool FitsDegrees(const Grid& grid) {
  return std::ranges::all_of(
      std::array{ToMap(grid, 0.5, 0.5), ToMap(grid, grid.column_count - 0.5, grid.row_count - 0.5)},
      [](MapPoint cell) { return cell.x >= -360 && cell.x <= 720 && std::abs(cell.y) <= 90.5; });
}

absl::StatusOr<Grid> ReadCells(const Source& source) {
  Grid grid = {GDALGetRasterXSize(source.dataset()), GDALGetRasterYSize(source.dataset())};
  const std::array<double, 6>& m = grid.to_map;
  if (GDALGetGeoTransform(source.dataset(), grid.to_map.data()) == CE_None &&
      std::ranges::all_of(m, [](double number) { return std::isfinite(number); }) &&
      std::isnormal(m[1] * m[5] - m[2] * m[4])) {
    return grid;
  }
  return Refuse("RASTER_NOT_GEOREFERENCED", source.name(),
                " does not say where its cells are, or they are not evenly spaced. Files beside it "
                "are not read. Make a regular grid with: gdalwarp -t_srs EPSG:4326 IN OUT.tif");
}

// With x to the east and y to the north, as a geotransform has them.
ProjObject ToProj(OGRSpatialReferenceH crs) {
  constexpr std::array<const char*, 2> kOptions = {"FORMAT=WKT2_2019", nullptr};
  char* text = nullptr;
  OSRExportToWktEx(crs, &text, kOptions.data());
  const ProjObject as_defined(text == nullptr ? nullptr : proj_create(nullptr, text));
  CPLFree(text);
  return ProjObject(as_defined ? proj_normalize_for_visualization(nullptr, as_defined.get())
                               : nullptr);
}

// Of the ways from WGS84 that need no grid file, takes the best one for the raster's middle.
absl::Status FindPipeline(OGRSpatialReferenceH crs, Georeference& where) {
  absl::Status unsupported = Refuse(
      "CRS_UNSUPPORTED", "The raster's middle is no place on Earth in \"", where.crs_name,
      "\", or that system needs a grid file. Name the right one with --crs, or reproject it: "
      "gdalwarp -t_srs EPSG:4326 IN OUT.tif");
  const ProjObject wgs84(proj_create(nullptr, "OGC:CRS84"));
  const ProjObject target = ToProj(crs);
  const ProjObject ways(
      target ? proj_create_crs_to_crs_from_pj(nullptr, wgs84.get(), target.get(), nullptr, nullptr)
             : nullptr);
  if (!ways) return unsupported;
  Grid& grid = where.grid;
  const auto place_at = [&](double rows_down) {
    const MapPoint point = ToMap(grid, grid.column_count / 2.0, grid.row_count / 2.0 + rows_down);
    const PJ_XY place =
        proj_trans(ways.get(), PJ_INV, proj_coord(point.x, point.y, 0, HUGE_VAL)).xy;
    return geo::LatLng{place.y, std::remainder(place.x, 360)};
  };
  where.cell_km = 2 * geo::DistanceKm(place_at(-0.25), place_at(0.25));
  const geo::LatLng middle = place_at(0);
  const ProjObject way(proj_trans_get_last_used_operation(ways.get()));
  const char* const pipeline =
      way ? proj_as_proj_string(nullptr, way.get(), PJ_PROJ_5, nullptr) : nullptr;
  if (pipeline == nullptr || !geo::IsValid(middle) || !std::isfinite(where.cell_km))
    return unsupported;
  grid.pipeline = std::string_view(pipeline) == "+proj=noop" ? "" : pipeline;

  // The service will do just this, so anything that can go wrong with it goes wrong here first.
  ABSL_ASSIGN_OR_RETURN(const Projection projection, Projection::Create(grid.pipeline));
  return grid.Locate(projection.Project(middle)) ? absl::OkStatus() : unsupported;
}

}  // namespace

absl::StatusOr<Georeference> ReadGeoreference(const Source& source, const std::string& crs_text,
                                              Warnings& warnings) {
  Georeference where;
  ABSL_ASSIGN_OR_RETURN(where.grid, ReadCells(source));
  OGRSpatialReferenceH own = GDALGetSpatialRef(source.dataset());
  const bool use_own = crs_text.empty() && own != nullptr && !OSRIsLocal(own);
  OGRSpatialReferenceH crs = use_own ? OSRClone(own) : OSRNewSpatialReference(nullptr);
  const absl::Cleanup releaser = [crs] { OSRRelease(crs); };
  if (!crs_text.empty()) {
    // The sandbox stops a download anyway, but GDAL would wait for it.
    constexpr std::array<const char*, 3> kTextOnly = {"ALLOW_NETWORK_ACCESS=NO",
                                                      "ALLOW_FILE_ACCESS=NO", nullptr};
    if (OSRSetFromUserInputEx(crs, crs_text.c_str(), kTextOnly.data()) != OGRERR_NONE) {
      return Refuse(
          "CRS_UNSUPPORTED", "\"", Excerpt(crs_text),
          "\" is not a coordinate system. Give a code such as EPSG:3035, a PROJ string or WKT.");
    }
  } else if (!use_own) {
    if (!FitsDegrees(where.grid)) {
      return Refuse("CRS_REQUIRED", source.name(),
                    " names no coordinate system, and its coordinates "
                    "are not degrees. Name one, as in --crs EPSG:3035.");
    }
    // In NetCDF that is the convention.
    if (source.variable().empty())
      warnings.emplace_back(
          "The file names no coordinate system. Its coordinates were taken as WGS84 degrees.");
    OSRImportFromEPSG(crs, 4326);
  }
  OSRStripVertical(crs);
  const char* const name = OSRGetName(crs);
  where.crs_name = Excerpt(name == nullptr ? "unknown" : name);
  if (OSRIsGeographic(crs)) {
    // A degree's size in radians is rounded, and a turn must not be.
    where.grid.turn =
        std::round(2 * std::numbers::pi / OSRGetAngularUnits(crs, nullptr) * 1e6) / 1e6;
  }
  ABSL_RETURN_IF_ERROR(FindPipeline(crs, where));
  return where;
}

}  // namespace misa::habitat

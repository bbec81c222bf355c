#include "services/habitat/layers/store/projection.h"

#include <proj.h>

namespace misa::habitat {
namespace {

// PROJ opens grids, meshes, models and lists of definitions through these.
constexpr PROJ_FILE_API kNoFiles = {
    .version = 1,
    .open_cbk = [](auto...) -> PROJ_FILE_HANDLE* { return nullptr; },
    .read_cbk = [](auto...) -> size_t { return 0; },
    .write_cbk = [](auto...) -> size_t { return 0; },
    .seek_cbk = [](auto...) { return 0; },
    .tell_cbk = [](auto...) { return 0ULL; },
    .close_cbk = [](auto...) {},
    .exists_cbk = [](auto...) { return 0; },
    .mkdir_cbk = [](auto...) { return 0; },
    .unlink_cbk = [](auto...) { return 0; },
    .rename_cbk = [](auto...) { return 0; }};

absl::Status UnusablePipeline() {
  return InvalidArgument(
      "CRS_UNSUPPORTED",
      "The raster's coordinate system needs a grid file, or cannot be reached from WGS84. "
      "Reproject it first: gdalwarp -t_srs EPSG:4326 IN OUT.tif");
}

}  // namespace

absl::StatusOr<Projection> Projection::Create(const std::string& pipeline) {
  Projection projection;
  if (pipeline.empty()) return projection;
  if (!pipeline.starts_with("+proj=")) return UnusablePipeline();
  projection.operation_ = std::make_shared<geo::ProjOperation>();
  PJ_CONTEXT* const context = projection.operation_->context();
  if (proj_context_set_fileapi(context, &kNoFiles, nullptr) == 0) {
    return absl::InternalError("Cannot keep PROJ from opening files.");
  }
  if (!projection.operation_->Adopt(proj_create(context, pipeline.c_str())))
    return UnusablePipeline();
  return projection;
}

MapPoint Projection::Project(geo::LatLng place) const {
  if (operation_ == nullptr) return {place.longitude, place.latitude};
  const auto [x, y] = operation_->Apply(place.longitude, place.latitude);
  return {x, y};
}

}  // namespace misa::habitat

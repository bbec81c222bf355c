#include "services/habitat/layers/store/projection.h"

#include <proj.h>

#include <cmath>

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

struct Projection::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    proj_destroy(operation);
    proj_context_destroy(context);
  }

  PJ_CONTEXT* context = proj_context_create();
  PJ* operation = nullptr;
};

absl::StatusOr<Projection> Projection::Create(const std::string& pipeline) {
  Projection projection;
  if (pipeline.empty()) return projection;
  if (!pipeline.starts_with("+proj=")) return UnusablePipeline();
  projection.state_ = std::make_shared<State>();
  PJ_CONTEXT* const context = projection.state_->context;
  proj_log_func(context, nullptr, [](auto...) {});  // Its messages may hold coordinates.
  if (proj_context_set_fileapi(context, &kNoFiles, nullptr) == 0) {
    return absl::InternalError("Cannot keep PROJ from opening files.");
  }
  proj_context_set_enable_network(context, 0);
  projection.state_->operation = proj_create(context, pipeline.c_str());
  if (projection.state_->operation == nullptr) return UnusablePipeline();
  return projection;
}

MapPoint Projection::Project(geo::LatLng place) const {
  if (state_ == nullptr) return {place.longitude, place.latitude};
  const PJ_COORD point = proj_trans(state_->operation, PJ_FWD,
                                    proj_coord(place.longitude, place.latitude, 0, HUGE_VAL));
  return {point.xy.x, point.xy.y};
}

}  // namespace misa::habitat

#include "services/ingestion/reading/crs.h"

#include <proj.h>

#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/geo/proj_data.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

struct DestroyProjObject {
  void operator()(PJ* object) const { proj_destroy(object); }
};
using ProjObject = std::unique_ptr<PJ, DestroyProjObject>;

constexpr auto kDatumCodes =
    std::to_array<std::pair<std::string_view, const char*>>({{"WGS84", "4326"},
                                                             {"NAD83", "4269"},
                                                             {"NAD27", "4267"},
                                                             {"ETRS89", "4258"},
                                                             {"ED50", "4230"},
                                                             {"GDA94", "4283"},
                                                             {"GDA2020", "7844"}});

absl::Status UnknownCrs(std::string_view name) {
  return InvalidArgument("INVALID_CRS",
                         absl::StrCat(Quoted(name),
                                      " is not a coordinate system for maps. Give a code such as "
                                      "EPSG:32612, or a zone and its hemisphere: \"UTM 12N\"."));
}

bool IsForMaps(const PJ* crs) {
  const PJ_TYPE type = proj_get_type(crs);
  return type == PJ_TYPE_PROJECTED_CRS || type == PJ_TYPE_GEOGRAPHIC_2D_CRS ||
         type == PJ_TYPE_GEOGRAPHIC_3D_CRS || type == PJ_TYPE_COMPOUND_CRS;
}

}  // namespace

struct Crs::State {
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

absl::StatusOr<Crs> Crs::Create(std::string_view name) {
  std::string key = absl::AsciiStrToUpper(name);
  std::erase(key, ' ');
  for (const auto& [datum, code] : kDatumCodes) {
    if (key == datum) return Find("EPSG", code);
  }
  if (std::string_view rest = key; absl::ConsumePrefix(&rest, "UTM")) {
    absl::ConsumePrefix(&rest, "ZONE");
    const bool south = absl::ConsumeSuffix(&rest, "S");
    int zone = 0;
    if ((south || absl::ConsumeSuffix(&rest, "N")) && absl::SimpleAtoi(rest, &zone)) {
      return Utm(zone, south);
    }
    return UnknownCrs(name);
  }
  const std::pair<std::string, std::string> parts = absl::StrSplit(key, absl::MaxSplits(':', 1));
  return parts.second.empty() ? Find("EPSG", parts.first) : Find(parts.first, parts.second);
}

absl::StatusOr<Crs> Crs::Utm(int zone, bool south) {
  if (zone < 1 || zone > 60) return UnknownCrs(absl::StrCat("UTM ", zone));
  return Find("EPSG", absl::StrCat((south ? 32'700 : 32'600) + zone));
}

absl::StatusOr<Crs> Crs::Find(const std::string& authority, const std::string& code) {
  Crs crs;
  crs.state_ = std::make_shared<State>();
  PJ_CONTEXT* const context = crs.state_->context;
  proj_log_func(context, nullptr, [](auto...) {});  // Its messages may hold coordinates.
  if (const std::filesystem::path data = geo::ProjDataDirectory(); !data.empty()) {
    const char* const path = data.c_str();
    proj_context_set_search_paths(context, 1, &path);
  }
  proj_context_set_enable_network(context, 0);
  const auto look_up = [&](const char* owner, const char* id) {
    return ProjObject(proj_create_from_database(context, owner, id, PJ_CATEGORY_CRS, 0, nullptr));
  };
  const ProjObject wgs84 = look_up("EPSG", "4326");
  if (!wgs84) return absl::InternalError("PROJ's database, proj.db, is missing.");
  if (const ProjObject source = look_up(authority.c_str(), code.c_str());
      source && IsForMaps(source.get())) {
    crs.name_ = proj_get_name(source.get());
    const PJ_TYPE type = proj_get_type(source.get());
    crs.is_geographic_ = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
    const ProjObject operation(
        proj_create_crs_to_crs_from_pj(context, source.get(), wgs84.get(), nullptr, nullptr));
    if (operation) {
      crs.state_->operation = proj_normalize_for_visualization(context, operation.get());
    }
  }
  if (crs.state_->operation == nullptr) return UnknownCrs(absl::StrCat(authority, ":", code));
  return crs;
}

std::optional<geo::LatLng> Crs::ToWgs84(double x, double y) const {
  const PJ_COORD point = proj_trans(state_->operation, PJ_FWD, proj_coord(x, y, 0, HUGE_VAL));
  const geo::LatLng place{point.xy.y, std::remainder(point.xy.x, 360)};
  return geo::IsValid(place) ? std::optional(place) : std::nullopt;
}

}  // namespace misa::ingestion

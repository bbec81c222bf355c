#include "services/ingestion/reading/crs.h"

#include <proj.h>
#include <proj_experimental.h>

#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

#include "services/ingestion/reading/datums.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

struct DestroyProjObject {
  void operator()(PJ* object) const { proj_destroy(object); }
};
using ProjObject = std::unique_ptr<PJ, DestroyProjObject>;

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

bool IsGeographic(const PJ* crs) {
  const PJ_TYPE type = proj_get_type(crs);
  return type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
}

// By a code or by a datum's name. Null if there is none.
ProjObject LookUpCrs(PJ_CONTEXT* context, std::string_view name) {
  if (const std::string_view code = DatumNamedIn(name); !code.empty()) name = code;
  std::pair<std::string, std::string> parts = absl::StrSplit(name, absl::MaxSplits(':', 1));
  if (parts.second.empty()) parts = {"EPSG", std::string(name)};
  return ProjObject(proj_create_from_database(context, parts.first.c_str(), parts.second.c_str(),
                                              PJ_CATEGORY_CRS, 0, nullptr));
}

// `key` is a name in capitals, without its spaces.
ProjObject MakeCrs(PJ_CONTEXT* context, const std::string& key) {
  if (!absl::StrContains(key, "UTM")) return LookUpCrs(context, key);
  static constexpr LazyRE2 kUtm = {R"((.*?)[/_,]?UTM_?(?:ZONE)?_?(\d\d?)([NS])(?:ORTH|OUTH)?(.*))"};
  std::string before;
  std::string after;
  int zone = 0;
  char side = 0;
  if (!RE2::FullMatch(key, *kUtm, &before, &zone, &side, &after)) return nullptr;
  const std::string datum = before + after;
  const ProjObject base = LookUpCrs(context, datum.empty() ? "WGS84" : datum);
  if (!base || !IsGeographic(base.get()) || zone < 1 || zone > 60) return nullptr;
  const ProjObject conversion(proj_create_conversion_utm(context, zone, side == 'N' ? 1 : 0));
  const ProjObject axes(
      proj_create_cartesian_2D_cs(context, PJ_CART2D_EASTING_NORTHING, nullptr, 0));
  const std::string name =
      absl::StrCat(proj_get_name(base.get()), " / UTM zone ", zone, std::string(1, side));
  return ProjObject(
      proj_create_projected_crs(context, name.c_str(), base.get(), conversion.get(), axes.get()));
}

}  // namespace

absl::StatusOr<Crs> Crs::Create(std::string_view name) {
  std::string key = absl::AsciiStrToUpper(name);
  std::erase(key, ' ');
  Crs crs;
  if (key == kNmea) {
    crs.name_ = "NMEA's degrees and minutes";
    return crs;
  }
  crs.to_wgs84_ = std::make_shared<geo::ProjOperation>();
  PJ_CONTEXT* const context = crs.to_wgs84_->context();
  const ProjObject wgs84 = LookUpCrs(context, "WGS84");
  if (!wgs84) return absl::InternalError("PROJ's database, proj.db, is missing.");
  const ProjObject source = MakeCrs(context, key);
  if (!source || !IsForMaps(source.get())) return UnknownCrs(name);
  crs.name_ = proj_get_name(source.get());
  crs.is_geographic_ = IsGeographic(source.get());
  const ProjObject operation(
      proj_create_crs_to_crs_from_pj(context, source.get(), wgs84.get(), nullptr, nullptr));
  if (!operation ||
      !crs.to_wgs84_->Adopt(proj_normalize_for_visualization(context, operation.get()))) {
    return UnknownCrs(name);
  }
  return crs;
}

std::optional<geo::LatLng> Crs::ToWgs84(double x, double y) const {
  if (to_wgs84_ == nullptr) return FromNmea(x, y);
  const auto [longitude, latitude] = to_wgs84_->Apply(x, y);
  const geo::LatLng place{latitude, std::remainder(longitude, 360)};
  return geo::IsValid(place) ? std::optional(place) : std::nullopt;
}

std::optional<geo::LatLng> FromNmea(double x, double y) {
  const auto minutes = [](double number) { return std::fmod(number, 100); };
  const auto degrees = [&](double number) {
    return std::trunc(number / 100) + minutes(number) / 60;
  };
  const geo::LatLng place{degrees(y), degrees(x)};
  const bool fits = std::abs(minutes(x)) < 60 && std::abs(minutes(y)) < 60 && geo::IsValid(place);
  return fits ? std::optional(place) : std::nullopt;
}

}  // namespace misa::ingestion

#include "services/ingestion/containers/convert/places.h"

#include <algorithm>
#include <cmath>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

#include "services/ingestion/containers/convert/source.h"

namespace misa::ingestion {

absl::StatusOr<PlaceColumns> PlaceColumns::Create(std::string_view table,
                                                  OGRSpatialReferenceH system, Receiver& receiver) {
  PlaceColumns columns;
  if (system == nullptr || OSRIsLocal(system)) return columns;
  const std::string_view name = absl::NullSafeStringView(OSRGetName(system));
  if (name.starts_with("Undefined")) return columns;  // A GeoPackage's way to state none.
  columns.is_known_ = true;
  if (OSRIsGeographic(system) && name.starts_with("WGS 84")) return columns;

  OGRSpatialReferenceH wgs84 = OSRNewSpatialReference(nullptr);
  const absl::Cleanup releaser = [wgs84] { OSRRelease(wgs84); };
  OSRImportFromEPSG(wgs84, 4326);
  OSRSetAxisMappingStrategy(wgs84, OAMS_TRADITIONAL_GIS_ORDER);
  OGRCoordinateTransformationH to_wgs84 = OCTNewCoordinateTransformation(system, wgs84);
  if (to_wgs84 == nullptr) {
    return FileError({table},
                     absl::StrCat("its coordinate system, ", Quoted(name),
                                  ", cannot be converted to WGS84. Reproject it in a GIS."),
                     "CRS_UNSUPPORTED");
  }
  columns.to_wgs84_.reset(to_wgs84, OCTDestroyCoordinateTransformation);
  ABSL_RETURN_IF_ERROR(receiver.Note(absl::StrCat(
      "The places in ", Quoted(table), " were converted from ", Quoted(name), " to WGS84.")));
  return columns;
}

PlaceColumns::Cells PlaceColumns::names() const {
  return is_known_ ? Cells{std::string(kLongitudeColumn), std::string(kLatitudeColumn)}
                   : Cells{"x", "y"};
}

bool PlaceColumns::Shadows(std::string_view attribute) const {
  const std::string key = absl::StrReplaceAll(attribute, {{"_", "-"}, {".", "-"}});
  return std::ranges::any_of(names(), [&](auto& it) { return absl::EqualsIgnoreCase(it, key); });
}

PlaceColumns::Cells PlaceColumns::CellsOf(double x, double y) const {
  // A GIS writes a failed fix as zeros, or as the lowest number that there is.
  constexpr double kMaxCoordinate = 1e30;
  const bool is_fix = std::abs(x) < kMaxCoordinate && std::abs(y) < kMaxCoordinate;
  if (!is_fix) return {};
  if (to_wgs84_ && ((x == 0 && y == 0) || !OCTTransform(to_wgs84_.get(), 1, &x, &y, nullptr))) {
    return {};
  }
  return {CellOfNumber(x), CellOfNumber(y)};
}

}  // namespace misa::ingestion

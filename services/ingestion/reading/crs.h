#ifndef MISA_SERVICES_INGESTION_READING_CRS_H_
#define MISA_SERVICES_INGESTION_READING_CRS_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/status.h"
#include "common/geo/proj_operation.h"
#include "common/geo/sphere.h"

namespace misa::ingestion {

// A coordinate system from PROJ's database. It takes milliseconds to make, and serves one thread at
// a time.
class Crs {
 public:
  // The name of degrees and minutes that are run together, as in 4730.25 for 47°30.25'.
  static constexpr std::string_view kNmea = "NMEA";

  // Takes "EPSG:32612", "32612", "ESRI:102001", "NAD27", "UTM 12N", "NAD27 / UTM zone 12N" or
  // kNmea, and fails with INVALID_CRS. PROJ's own strings are refused, since they can name files.
  static absl::StatusOr<Crs> Create(std::string_view name);

  // `x` is the easting or the longitude. Gives nothing if the system has no such place.
  std::optional<geo::LatLng> ToWgs84(double x, double y) const;

  // Whether its coordinates are decimal degrees.
  bool is_geographic() const { return is_geographic_; }

  // "WGS 84 / UTM zone 12N".
  const std::string& name() const { return name_; }

 private:
  Crs() = default;

  std::shared_ptr<geo::ProjOperation> to_wgs84_;  // Null for kNmea.
  std::string name_;
  bool is_geographic_ = false;
};

// The place that such numbers are in Crs::kNmea, if any.
std::optional<geo::LatLng> FromNmea(double x, double y);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_CRS_H_

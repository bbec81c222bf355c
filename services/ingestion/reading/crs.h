#ifndef MISA_SERVICES_INGESTION_READING_CRS_H_
#define MISA_SERVICES_INGESTION_READING_CRS_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/status.h"
#include "common/geo/sphere.h"

namespace misa::ingestion {

// A coordinate system from PROJ's database. It takes milliseconds to make, and serves one thread at
// a time.
class Crs {
 public:
  // Takes "EPSG:32612", "32612", "ESRI:102001", "UTM 12N" or "NAD27", and fails with INVALID_CRS.
  // PROJ's own strings are refused, since they can name files.
  static absl::StatusOr<Crs> Create(std::string_view name);

  // On WGS84.
  static absl::StatusOr<Crs> Utm(int zone, bool south);

  // `x` is the easting or the longitude. Gives nothing if the system has no such place.
  std::optional<geo::LatLng> ToWgs84(double x, double y) const;

  // Whether its coordinates are angles.
  bool is_geographic() const { return is_geographic_; }

  // "WGS 84 / UTM zone 12N".
  const std::string& name() const { return name_; }

 private:
  struct State;

  Crs() = default;
  static absl::StatusOr<Crs> Find(const std::string& authority, const std::string& code);

  std::shared_ptr<State> state_;
  std::string name_;
  bool is_geographic_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_CRS_H_

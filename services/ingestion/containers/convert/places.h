#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PLACES_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PLACES_H_

#include <ogr_srs_api.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/status.h"
#include "services/ingestion/containers/receiver.h"

namespace misa::ingestion {

// Turns the points of a layer into two cells, in WGS84 if the layer states its system.
class PlaceColumns {
 public:
  using Cells = std::array<std::string, 2>;

  // `system` may be null. A system that is not WGS84 is noted for the report.
  static absl::StatusOr<PlaceColumns> Create(std::string_view table, OGRSpatialReferenceH system,
                                             Receiver& receiver);

  // "x" and "y" if the system is unknown.
  Cells names() const;

  // Whether an attribute of this name would be mistaken for one of the two.
  bool Shadows(std::string_view attribute) const;

  // Blank if the system has no such place.
  Cells CellsOf(double x, double y) const;

 private:
  bool is_known_ = false;
  std::shared_ptr<void> to_wgs84_;  // Null if the numbers stay as they are.
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PLACES_H_

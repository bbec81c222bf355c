#ifndef MISA_SERVICES_INGESTION_READING_PLACE_READER_H_
#define MISA_SERVICES_INGESTION_READING_PLACE_READER_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/geo/sphere.h"
#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/crs.h"
#include "services/ingestion/reading/reading_settings.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// Reads the places of a table's rows as WGS84.
class PlaceReader {
 public:
  // `columns` must have places, and `settings` must outlive the reader. `stated_crs` is what the
  // lines above the header say, if anything.
  PlaceReader(const Header& header, const Columns& columns, std::string_view stated_crs,
              const ReadingSettings& settings);

  // `place` is 0,0 for a row that has none, or that has a fault.
  Fault Read(TextRow row, geo::LatLng& place);

  const std::vector<UsedColumn>& used() const { return used_; }

  void AddAssumptions(std::vector<std::string>& assumptions) const;

 private:
  struct Coordinate {
    Axis axis = Axis::kLatitude;
    int column = 0;
    bool counts_backwards = false;
    std::optional<int> hemisphere_column;
  };

  Fault ReadCoordinate(TextRow row, const Coordinate& coordinate,
                       std::optional<double>& value) const;
  // What the file says of a row's system or datum, and the column to blame for it. Empty for WGS84.
  std::pair<std::string_view, int> StatedSystem(TextRow row);
  // Leaves `crs` null for WGS84 degrees.
  Fault FindCrs(TextRow row, double x, double y, const Crs*& crs);
  // The same, for coordinates that are not degrees and have at most a datum.
  Fault FindGrid(TextRow row, double x, double y, std::string_view datum, const Crs*& crs);
  Fault ReadDegrees(double x, double y, geo::LatLng& place);
  // Null if there is no such system.
  const Crs* CrsNamed(const std::string& name);

  const ReadingSettings& settings_;
  Field kind_ = Field::kLatitude;  // Or kX, or kPoint.
  Coordinate x_{.axis = Axis::kLongitude};
  Coordinate y_;
  std::optional<int> zone_column_;
  std::optional<int> crs_column_;
  std::optional<int> datum_column_;
  std::string table_crs_;  // From the columns' names, or from the lines above them.
  std::optional<int> row_kind_column_;
  std::vector<UsedColumn> used_;

  std::map<std::string, std::optional<Crs>> systems_;  // Those that the rows named.
  const Crs* last_crs_ = nullptr;
  bool met_other_systems_ = false;
  bool met_degrees_ = false;
  bool met_wide_longitudes_ = false;
  bool met_placeholders_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_PLACE_READER_H_

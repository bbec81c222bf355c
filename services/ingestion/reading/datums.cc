#include "services/ingestion/reading/datums.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "services/ingestion/reading/column_names.h"
#include "services/ingestion/reading/values.h"
#include "services/ingestion/reading/written_time.h"

namespace misa::ingestion {
namespace {

struct DatumNames {
  std::string_view code;
  std::string_view keys;
};

constexpr auto kDatums = std::to_array<DatumNames>({
    {"EPSG:4326", "wgs84 wgs1984 worldgeodeticsystem1984"},
    {"EPSG:4322", "wgs72 wgs1972"},
    {"EPSG:4269", "nad83 nad1983 northamerican1983 northamericandatum1983"},
    {"EPSG:4267", "nad27 nad1927 northamerican1927 northamericandatum1927"},
    {"EPSG:4618", "sad69 southamerican1969"},
    {"EPSG:4674", "sirgas2000"},
    {"EPSG:4258", "etrs89 etrs1989"},
    {"EPSG:4230", "ed50 ed1950 european1950 europeandatum1950"},
    {"EPSG:4277", "osgb36 osgb1936"},
    {"EPSG:4284", "pulkovo1942"},
    {"EPSG:4209", "arc1950"},
    {"EPSG:4210", "arc1960"},
    {"EPSG:4202", "agd66 agd1966"},
    {"EPSG:4203", "agd84 agd1984"},
    {"EPSG:4283", "gda94 gda1994"},
    {"EPSG:7844", "gda2020"},
    {"EPSG:4272", "nzgd49 nzgd1949"},
    {"EPSG:4167", "nzgd2000"},
});

}  // namespace

std::string_view DatumNamedIn(std::string_view text) {
  const std::string key = MatchingKey(text);
  for (const auto& [code, keys] : kDatums) {
    for (const std::string_view name : absl::StrSplit(keys, ' ')) {
      if (absl::StrContains(key, name)) return code;
    }
  }
  return {};
}

bool NamesDatum(std::string_view cell) {
  if (cell.empty()) return false;
  const bool is_code =
      cell.size() == 4 && cell.front() >= '4' && std::ranges::all_of(cell, absl::ascii_isdigit);
  return is_code || (absl::ascii_isalpha(cell.front()) && !IsMissing(cell) &&
                     !absl::StrContains(cell, '.') && !ParseWrittenTime(cell));
}

bool MeansWgs84(std::string_view system) {
  return IsMissing(system) ||
         IsAnyOf(MatchingKey(system),
                 {"epsg4326", "4326", "wgs84", "wgs1984", "crs84", "ogccrs84", "nad83", "etrs89",
                  "gda94", "unknown", "notrecorded", "geographic", "latlon", "latlong", "dd",
                  "decimaldegrees", "utm"});
}

}  // namespace misa::ingestion

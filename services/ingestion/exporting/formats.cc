#include "services/ingestion/exporting/formats.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/features/text_formats.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

template <auto kNewWriter>
WriterOrError NewTextWriter(const features::Layout& layout, features::Output& output,
                            const std::filesystem::path& /*scratch*/) {
  return kNewWriter(layout, output);
}

constexpr auto kExportFormats = std::to_array<ExportFormat>({
    {"csv", "text/csv; charset=utf-8", NewTextWriter<features::NewCsvWriter>},
    {"geojson", "application/geo+json", NewTextWriter<features::NewGeoJsonWriter>},
    {"gpkg", "application/geopackage+sqlite3", NewGeoPackageWriter},
    {"kml", "application/vnd.google-earth.kml+xml", NewTextWriter<features::NewKmlWriter>},
    {"parquet", "application/vnd.apache.parquet", NewParquetWriter},
});

}  // namespace

absl::StatusOr<ExportFormat> FindExportFormat(std::string_view name) {
  if (name.empty()) return kExportFormats.front();
  const auto* format = std::ranges::find(kExportFormats, name, &ExportFormat::name);
  if (format != kExportFormats.end()) return *format;
  const auto append = [](std::string* list, const ExportFormat& known) { *list += known.name; };
  return InvalidArgument("INVALID_FORMAT",
                         absl::StrCat("There is no format ", Quoted(name), ". Give one of: ",
                                      absl::StrJoin(kExportFormats, ", ", append), "."));
}

}  // namespace misa::ingestion

// The formats that exports come in.

#ifndef MISA_SERVICES_INGESTION_EXPORTING_FORMATS_H_
#define MISA_SERVICES_INGESTION_EXPORTING_FORMATS_H_

#include <filesystem>
#include <memory>
#include <string_view>

#include "common/base/status.h"
#include "common/features/writer.h"

namespace misa::ingestion {

using WriterOrError = absl::StatusOr<std::unique_ptr<features::Writer>>;

// A writer may keep temporary files in the directory `scratch` for as long as it lives.
using NewWriter = WriterOrError(const features::Layout& layout, features::Output& output,
                                const std::filesystem::path& scratch);

struct ExportFormat {
  std::string_view name;  // Also the ending of its files' names.
  std::string_view content_type;
  NewWriter* new_writer = nullptr;
};

// An empty name is CSV. Fails with INVALID_FORMAT.
absl::StatusOr<ExportFormat> FindExportFormat(std::string_view name);

// GeoPackage 1.3. Points are in a layer of the layout's name, and other shapes in layers that add
// "_lines" and "_areas" to it. The credits are the file's metadata, and describe each layer. It is
// a database, so nothing is sent before it is whole.
NewWriter NewGeoPackageWriter;

// GeoParquet 1.1, with the shapes in the column `geometry`. The credits are the file's metadata.
NewWriter NewParquetWriter;

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_EXPORTING_FORMATS_H_

#include "services/ingestion/containers/convert/parquet.h"

#include <cpl_json.h>
#include <ogr_api.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "arrow/array.h"
#include "arrow/compute/cast.h"
#include "arrow/io/memory.h"
#include "arrow/record_batch.h"
#include "arrow/util/cpu_info.h"
#include "arrow/util/key_value_metadata.h"
#include "parquet/arrow/reader.h"

#include "common/base/settings.h"
#include "services/ingestion/containers/convert/places.h"

namespace misa::ingestion {
namespace {

constexpr int64_t kBatchRowCount = 4096;

// The text of one column, for some rows.
class TextColumn {
 public:
  static arrow::Result<TextColumn> Create(std::shared_ptr<arrow::Array> values) {
    TextColumn column;
    if (values->type_id() == arrow::Type::TIMESTAMP) {
      // With a zone it is an instant, counted in UTC. Arrow would look the zone up in files.
      const auto& type = static_cast<const arrow::TimestampType&>(*values->type());
      column.suffix_ = type.timezone().empty() ? "" : "Z";
      ARROW_ASSIGN_OR_RAISE(values, values->View(arrow::timestamp(type.unit())));
    }
    if (values->type_id() != arrow::Type::DOUBLE) {
      ARROW_ASSIGN_OR_RAISE(values, arrow::compute::Cast(*values, arrow::large_utf8(),
                                                         arrow::compute::CastOptions::Unsafe()));
    }
    column.values_ = std::move(values);
    return column;
  }

  // Valid until the next call.
  std::string_view At(int64_t row) {
    if (values_->IsNull(row)) return {};
    if (values_->type_id() == arrow::Type::DOUBLE) {
      return made_ = CellOfNumber(static_cast<const arrow::DoubleArray&>(*values_).Value(row));
    }
    const auto text = static_cast<const arrow::LargeStringArray&>(*values_).GetView(row);
    return suffix_.empty() ? text : made_ = absl::StrCat(text, suffix_);
  }

 private:
  std::shared_ptr<arrow::Array> values_;  // Of doubles or large strings.
  std::string_view suffix_;
  std::string made_;
};

class ParquetReader {
 public:
  ParquetReader(std::string_view file, Receiver& receiver) : file_(file), receiver_(receiver) {}

  absl::Status Start(const arrow::Schema& schema, const arrow::KeyValueMetadata* metadata) {
    ABSL_RETURN_IF_ERROR(FindPlaces(schema, metadata));
    std::vector<std::string> names;
    if (places_) std::ranges::move(places_->names(), std::back_inserter(names));
    std::vector<std::string> left_out;
    for (int column = 0; column < schema.num_fields(); ++column) {
      const arrow::Field& field = *schema.field(column);
      if (places_ && (column == place_column_ || places_->Shadows(field.name()))) continue;
      if (arrow::compute::CanCast(*field.type(), *arrow::large_utf8())) {
        columns_.push_back(column);
        names.push_back(field.name());
      } else {
        left_out.push_back(Quoted(field.name()));
      }
    }
    if (!left_out.empty()) {
      ABSL_RETURN_IF_ERROR(
          receiver_.Note(absl::StrCat("Nested columns were left out of ", Quoted(file_), ": ",
                                      absl::StrJoin(left_out, ", "), ".")));
    }
    ABSL_RETURN_IF_ERROR(receiver_.StartTable({std::string(file_)}));
    return receiver_.AddRow(std::vector<std::string_view>(names.begin(), names.end()));
  }

  absl::Status Read(const arrow::RecordBatch& batch) {
    std::vector<int> wanted = columns_;
    if (places_) wanted.push_back(place_column_);
    std::vector<TextColumn> columns;
    for (const int index : wanted) {
      arrow::Result<TextColumn> column = TextColumn::Create(batch.column(index));
      if (!column.ok()) return Damaged(file_, "Parquet file", column.status().message());
      columns.push_back(*std::move(column));
    }
    std::vector<std::string_view> cells;
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      const PlaceColumns::Cells place =
          places_ ? PlaceOf(columns.back().At(row)) : PlaceColumns::Cells();
      cells.assign(place.begin(), places_ ? place.end() : place.begin());
      for (size_t i = 0; i < columns_.size(); ++i) cells.push_back(columns[i].At(row));
      ABSL_RETURN_IF_ERROR(receiver_.AddRow(cells));
    }
    return absl::OkStatus();
  }

 private:
  // GeoParquet describes its column of shapes in JSON. A missing system is WGS84, and a null one
  // is unknown.
  absl::Status FindPlaces(const arrow::Schema& schema, const arrow::KeyValueMetadata* metadata) {
    CPLJSONDocument geo;
    if (metadata == nullptr || !metadata->Contains("geo") ||
        !geo.LoadMemory(metadata->Get("geo").ValueOr(""))) {
      return absl::OkStatus();
    }
    const std::string name = geo.GetRoot().GetString("primary_column");
    const CPLJSONObject column = geo.GetRoot()["columns"][name];
    place_column_ = schema.GetFieldIndex(name);
    if (place_column_ < 0 || column.GetString("encoding") != "WKB") return absl::OkStatus();
    const CPLJSONObject crs = column["crs"];
    OGRSpatialReferenceH system = OSRNewSpatialReference(nullptr);
    const absl::Cleanup releaser = [system] { OSRRelease(system); };
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    const std::string definition = crs.IsValid() ? crs.ToString() : "EPSG:4326";
    const bool known =
        !definition.empty() && OSRSetFromUserInput(system, definition.c_str()) == OGRERR_NONE;
    ABSL_ASSIGN_OR_RETURN(places_,
                          PlaceColumns::Create(file_, known ? system : nullptr, receiver_));
    return absl::OkStatus();
  }

  PlaceColumns::Cells PlaceOf(std::string_view wkb) const {
    OGRGeometryH shape = nullptr;
    if (wkb.empty()) return {};
    OGR_G_CreateFromWkbEx(wkb.data(), nullptr, &shape, wkb.size());
    const absl::Cleanup destroyer = [shape] { OGR_G_DestroyGeometry(shape); };
    if (shape == nullptr || wkbFlatten(OGR_G_GetGeometryType(shape)) != wkbPoint ||
        OGR_G_IsEmpty(shape)) {
      return {};
    }
    return places_->CellsOf(OGR_G_GetX(shape, 0), OGR_G_GetY(shape, 0));
  }

  const std::string_view file_;
  Receiver& receiver_;
  std::optional<PlaceColumns> places_;
  int place_column_ = -1;
  std::vector<int> columns_;  // Those that become text.
};

}  // namespace

void PrepareArrow() {
  // Its own allocator claims gigabytes in advance, which would count against the limit.
  SetVariable("ARROW_DEFAULT_MEMORY_POOL", "system");
  arrow::internal::CpuInfo::GetInstance();
}

absl::Status ReadParquet(const SourceFile& file, Receiver& receiver) {
  const auto damaged = [&](const arrow::Status& status) {
    return Damaged(file.name, "Parquet file", status.message());
  };
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_pre_buffer(false);
  properties.set_batch_size(kBatchRowCount);
  parquet::arrow::FileReaderBuilder builder;
  builder.properties(properties);
  const arrow::Status opened = builder.Open(
      std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(file.bytes)));
  if (!opened.ok()) return damaged(opened);
  const auto metadata = builder.raw_reader()->metadata()->key_value_metadata();
  const auto file_reader = builder.Build();
  if (!file_reader.ok()) return damaged(file_reader.status());
  const auto batches = (*file_reader)->GetRecordBatchReader();
  if (!batches.ok()) return damaged(batches.status());

  ParquetReader reader(file.name, receiver);
  ABSL_RETURN_IF_ERROR(reader.Start(*(*batches)->schema(), metadata.get()));
  for (const auto& batch : **batches) {
    if (!batch.ok()) return damaged(batch.status());
    ABSL_RETURN_IF_ERROR(reader.Read(**batch));
  }
  return absl::OkStatus();
}

}  // namespace misa::ingestion

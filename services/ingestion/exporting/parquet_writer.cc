#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "arrow/array/builder_binary.h"
#include "arrow/array/builder_primitive.h"
#include "arrow/io/interfaces.h"
#include "arrow/record_batch.h"
#include "arrow/table_builder.h"
#include "arrow/util/key_value_metadata.h"
#include "parquet/arrow/writer.h"

#include "common/features/geometry.h"
#include "common/features/table.h"
#include "common/rpc/convert.h"
#include "services/ingestion/exporting/formats.h"

namespace misa::ingestion {
namespace {

constexpr size_t kRowGroupBytes = 32 << 20;  // Before compression. A group is held in memory.
constexpr size_t kCellOverheadBytes = 8;

// With no `crs`, places are WGS84 longitude and latitude. No `geometry_types` allow any.
constexpr char kGeoParquetMetadata[] =
    R"({"version":"1.1.0","primary_column":"geometry",)"
    R"("columns":{"geometry":{"encoding":"WKB","geometry_types":[]}}})";

// Runs calls to Arrow, some of which throw.
absl::Status CallArrow(const auto& body) {
  arrow::Status status;
  try {
    status = body();
  } catch (const std::exception& error) {
    status = arrow::Status::UnknownError(error.what());
  }
  if (status.ok()) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("Cannot write Parquet: ", status.ToString()));
}

std::shared_ptr<arrow::DataType> ArrowTypeOf(features::Type type) {
  switch (type) {
    case features::kNumber:
      return arrow::float64();
    case features::kInteger:
      return arrow::int64();
    case features::kTruth:
      return arrow::boolean();
    case features::kTime:
      return arrow::timestamp(arrow::TimeUnit::MILLI, "UTC");
    default:
      return arrow::utf8();
  }
}

std::shared_ptr<arrow::Schema> ArrowSchemaOf(const features::Layout& layout) {
  const std::vector<std::string> names = features::DistinctNames(layout, {"geometry"});
  arrow::FieldVector fields;
  fields.reserve(names.size() + 1);
  for (size_t i = 0; i < names.size(); ++i) {
    fields.push_back(arrow::field(names[i], ArrowTypeOf(layout.columns[i].type())));
  }
  fields.push_back(arrow::field("geometry", arrow::binary()));
  const auto metadata = std::make_shared<arrow::KeyValueMetadata>();
  metadata->Append("geo", kGeoParquetMetadata);
  for (const auto& [key, text] : layout.credits) metadata->Append(key, text);
  return arrow::schema(std::move(fields), metadata);
}

// NOLINTNEXTLINE(misc-multiple-inheritance): the bases are those of Arrow's class.
class ParquetSink final : public arrow::io::OutputStream {
 public:
  explicit ParquetSink(features::Output& output) : output_(output) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    output_.bytes().append(static_cast<const char*>(data), size);
    position_ += size;
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  features::Output& output_;
  int64_t position_ = 0;
};

class ParquetWriter final : public features::Writer {
 public:
  explicit ParquetWriter(features::Output& output) : output_(output) {}

  arrow::Status Open(const std::shared_ptr<arrow::Schema>& schema) {
    arrow::MemoryPool* pool = arrow::default_memory_pool();
    ARROW_ASSIGN_OR_RAISE(group_, arrow::RecordBatchBuilder::Make(schema, pool, 0));
    // Every reader has Snappy. Without the stored schema, the metadata would be dropped.
    const auto settings =
        parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->build();
    const auto arrow_settings = parquet::ArrowWriterProperties::Builder().store_schema()->build();
    ARROW_ASSIGN_OR_RAISE(file_, parquet::arrow::FileWriter::Open(
                                     *schema, pool, std::make_shared<ParquetSink>(output_),
                                     settings, arrow_settings));
    return arrow::Status::OK();
  }

  absl::Status Add(const v1::Feature& feature) override {
    ABSL_RETURN_IF_ERROR(CallArrow([&] { return AppendRow(feature); }));
    return output_.SendIfFull();
  }

  absl::Status Finish() override {
    ABSL_RETURN_IF_ERROR(CallArrow([&] { return WriteGroup(); }));
    ABSL_RETURN_IF_ERROR(CallArrow([&] { return file_->Close(); }));
    return output_.SendAll();
  }

 private:
  arrow::Status AppendRow(const v1::Feature& feature) {
    for (int column = 0; column < feature.values_size(); ++column) {
      ARROW_RETURN_NOT_OK(AppendValue(column, feature.values(column)));
      group_bytes_ += kCellOverheadBytes + feature.values(column).text().size();
    }
    const std::string wkb = features::ToWkb(features::Geometry::Of(feature));
    ARROW_RETURN_NOT_OK(
        group_->GetFieldAs<arrow::BinaryBuilder>(feature.values_size())->Append(wkb));
    group_bytes_ += wkb.size();
    return group_bytes_ < kRowGroupBytes ? arrow::Status::OK() : WriteGroup();
  }

  arrow::Status AppendValue(int column, const v1::FeatureValue& cell) {
    if (features::IsBlank(cell)) return group_->GetField(column)->AppendNull();
    switch (cell.value_case()) {
      case v1::FeatureValue::kNumber:
        return group_->GetFieldAs<arrow::DoubleBuilder>(column)->Append(cell.number());
      case v1::FeatureValue::kInteger:
        return group_->GetFieldAs<arrow::Int64Builder>(column)->Append(cell.integer());
      case v1::FeatureValue::kTruth:
        return group_->GetFieldAs<arrow::BooleanBuilder>(column)->Append(cell.truth());
      case v1::FeatureValue::kTime:
        return group_->GetFieldAs<arrow::TimestampBuilder>(column)->Append(
            absl::ToUnixMillis(rpc::ToTime(cell.time())));
      default:
        return group_->GetFieldAs<arrow::StringBuilder>(column)->Append(cell.text());
    }
  }

  arrow::Status WriteGroup() {
    if (std::exchange(group_bytes_, 0) == 0) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::RecordBatch> batch, group_->Flush());
    ARROW_RETURN_NOT_OK(file_->NewRowGroup());
    for (const std::shared_ptr<arrow::Array>& column : batch->columns()) {
      ARROW_RETURN_NOT_OK(file_->WriteColumnChunk(*column));
    }
    return arrow::Status::OK();
  }

  features::Output& output_;
  std::unique_ptr<arrow::RecordBatchBuilder> group_;
  size_t group_bytes_ = 0;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
};

}  // namespace

WriterOrError NewParquetWriter(const features::Layout& layout, features::Output& output,
                               const std::filesystem::path& /*scratch*/) {
  auto writer = std::make_unique<ParquetWriter>(output);
  ABSL_RETURN_IF_ERROR(CallArrow([&] { return writer->Open(ArrowSchemaOf(layout)); }));
  return writer;
}

}  // namespace misa::ingestion

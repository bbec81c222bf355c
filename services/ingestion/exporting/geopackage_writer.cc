#include <sqlite3.h>

#include <cerrno>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "common/base/files.h"
#include "common/features/geometry.h"
#include "common/features/table.h"
#include "services/ingestion/exporting/formats.h"
#include "services/ingestion/exporting/geopackage_schema.h"

namespace misa::ingestion {
namespace {

using ShapeKind = features::Geometry::Kind;

// "GP", version 1, little-endian with no envelope, and the system 4326.
constexpr std::string_view kGeometryHeader("GP\0\1\xE6\x10\0\0", 8);
constexpr size_t kCopiedPieceBytes = 1 << 20;

struct SqliteCloser {
  void operator()(sqlite3* database) const { sqlite3_close(database); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using SqliteStatement = std::unique_ptr<sqlite3_stmt, SqliteCloser>;

std::string SqlName(std::string_view name) {
  return absl::StrCat("\"", absl::StrReplaceAll(name, {{"\"", "\"\""}}), "\"");
}

std::string_view SqlTypeOf(features::Type type) {
  switch (type) {
    case features::kNumber:
      return "DOUBLE";
    case features::kInteger:
      return "INTEGER";
    case features::kTruth:
      return "BOOLEAN";
    case features::kTime:
      return "DATETIME";
    default:
      return "TEXT";
  }
}

// The ending of a layer's name, and its type.
std::pair<std::string_view, std::string_view> LayerOf(ShapeKind kind) {
  if (kind == ShapeKind::kPoint) return {"", "POINT"};
  if (kind == ShapeKind::kMultiLineString) return {"_lines", "MULTILINESTRING"};
  return {"_areas", "MULTIPOLYGON"};
}

int BindText(sqlite3_stmt* statement, int index, std::string_view text) {
  return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_TRANSIENT,
                             SQLITE_UTF8);
}

int BindValue(sqlite3_stmt* statement, int index, const v1::FeatureValue& cell) {
  if (features::IsBlank(cell)) return sqlite3_bind_null(statement, index);
  if (cell.has_number()) return sqlite3_bind_double(statement, index, cell.number());
  if (cell.has_integer()) return sqlite3_bind_int64(statement, index, cell.integer());
  if (cell.has_truth()) return sqlite3_bind_int(statement, index, cell.truth() ? 1 : 0);
  std::string text;
  features::AppendValue(cell, text);
  return BindText(statement, index, text);
}

class GeoPackageWriter final : public features::Writer {
 public:
  GeoPackageWriter(features::Layout layout, features::Output& output, TemporaryDirectory directory)
      : layout_(std::move(layout)), output_(output), directory_(std::move(directory)) {}

  absl::Status Open() {
    sqlite3* database = nullptr;
    const int opened = sqlite3_open(path_.c_str(), &database);
    database_.reset(database);
    ABSL_RETURN_IF_ERROR(Check(opened));
    // A file that is not finished is thrown away, so it needs no protection.
    ABSL_RETURN_IF_ERROR(RunScript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN"));
    ABSL_RETURN_IF_ERROR(RunScript(kGeoPackageSchema));
    return Run("INSERT INTO gpkg_metadata VALUES (1, 'dataset', ?, 'text/plain', ?)",
               {"urn:ietf:rfc:2046", features::ToLines(layout_.credits)});
  }

  absl::Status Add(const v1::Feature& feature) override {
    const auto geometry = features::Geometry::Of(feature);
    if (geometry.parts.empty()) return absl::OkStatus();
    SqliteStatement& insert = inserts_[geometry.kind];
    if (insert == nullptr) {
      ABSL_ASSIGN_OR_RETURN(insert, AddLayer(geometry.kind));
    }
    const std::string blob = absl::StrCat(kGeometryHeader, features::ToWkb(geometry));
    ABSL_RETURN_IF_ERROR(
        Check(sqlite3_bind_blob64(insert.get(), 1, blob.data(), blob.size(), SQLITE_TRANSIENT)));
    for (int index = 2; const v1::FeatureValue& cell : feature.values()) {
      ABSL_RETURN_IF_ERROR(Check(BindValue(insert.get(), index++, cell)));
    }
    ABSL_RETURN_IF_ERROR(Check(sqlite3_step(insert.get())));
    return Check(sqlite3_reset(insert.get()));
  }

  absl::Status Finish() override {
    if (inserts_.empty()) {
      ABSL_RETURN_IF_ERROR(AddLayer(ShapeKind::kPoint).status());  // Readers refuse a file of none.
    }
    ABSL_RETURN_IF_ERROR(RunScript("COMMIT"));
    std::ifstream file(path_, std::ios::binary);
    for (std::string piece(kCopiedPieceBytes, '\0'); file;) {
      output_.bytes().append(piece, 0, file.read(piece.data(), piece.size()).gcount());
      ABSL_RETURN_IF_ERROR(output_.SendAll());
    }
    return file.eof() ? absl::OkStatus() : absl::ErrnoToStatus(errno, "Cannot read the GeoPackage");
  }

 private:
  absl::Status Check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
    const std::string message =
        absl::StrCat("Cannot write the GeoPackage: ", sqlite3_errmsg(database_.get()), ".");
    if (code != SQLITE_FULL) return absl::InternalError(message);
    return Error(absl::StatusCode::kResourceExhausted, "DISK_FULL",
                 message + " Free some space on the server, or choose another format.");
  }

  absl::Status RunScript(const std::string& sql) const {
    return Check(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }

  absl::StatusOr<SqliteStatement> Prepare(const std::string& sql) const {
    sqlite3_stmt* statement = nullptr;
    ABSL_RETURN_IF_ERROR(
        Check(sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr)));
    return SqliteStatement(statement);
  }

  absl::Status Run(const std::string& sql, std::initializer_list<std::string_view> texts) const {
    ABSL_ASSIGN_OR_RETURN(const SqliteStatement statement, Prepare(sql));
    for (int index = 1; const std::string_view text : texts) {
      ABSL_RETURN_IF_ERROR(Check(BindText(statement.get(), index++, text)));
    }
    return Check(sqlite3_step(statement.get()));
  }

  // Returns the statement that inserts a shape and its values.
  absl::StatusOr<SqliteStatement> AddLayer(ShapeKind kind) const {
    const auto [ending, type] = LayerOf(kind);
    const std::string layer = absl::StrCat(layout_.name, ending);
    std::string columns =
        absl::StrCat("fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom ", type);
    std::string values = "NULL, ?";
    const std::vector<std::string> names = features::DistinctNames(layout_, {"fid", "geom"});
    for (size_t i = 0; i < names.size(); ++i) {
      absl::StrAppend(&columns, ", ", SqlName(names[i]), " ", SqlTypeOf(layout_.columns[i].type()));
      values += ", ?";
    }
    ABSL_RETURN_IF_ERROR(
        RunScript(absl::StrCat("CREATE TABLE ", SqlName(layer), " (", columns, ")")));
    ABSL_RETURN_IF_ERROR(
        Run("INSERT INTO gpkg_contents (table_name, identifier, description, data_type, srs_id) "
            "VALUES (?1, ?1, ?2, 'features', 4326)",
            {layer, features::ToLines(layout_.credits)}));
    ABSL_RETURN_IF_ERROR(
        Run("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, 4326, 0, 0)", {layer, type}));
    return Prepare(absl::StrCat("INSERT INTO ", SqlName(layer), " VALUES (", values, ")"));
  }

  const features::Layout layout_;
  features::Output& output_;
  const TemporaryDirectory directory_;
  const std::filesystem::path path_ = directory_.path() / "export.gpkg";
  std::unique_ptr<sqlite3, SqliteCloser> database_;
  std::map<ShapeKind, SqliteStatement> inserts_;
};

}  // namespace

WriterOrError NewGeoPackageWriter(const features::Layout& layout, features::Output& output,
                                  const std::filesystem::path& scratch) {
  if (layout.name.starts_with("gpkg_") || layout.name.starts_with("sqlite_")) {
    return InvalidArgument("INVALID_TABLE",
                           "A GeoPackage keeps names that start with gpkg_ or sqlite_ for itself.");
  }
  ABSL_ASSIGN_OR_RETURN(TemporaryDirectory directory, TemporaryDirectory::Create(scratch));
  auto writer = std::make_unique<GeoPackageWriter>(layout, output, std::move(directory));
  ABSL_RETURN_IF_ERROR(writer->Open());
  return writer;
}

}  // namespace misa::ingestion

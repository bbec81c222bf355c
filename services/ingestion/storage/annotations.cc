#include "services/ingestion/storage/annotations.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/rpc/convert.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion::annotations {
namespace {

constexpr std::string_view kSelectAreas =
    "SELECT id, name, revision, update_time_ms, polygon_count, line_count, buffer_km, "
    "hidden_from_public";

v1::NamedArea ToArea(const storage::Row& row) {
  v1::NamedArea area;
  area.set_id(row.Text(0));
  area.set_name(row.Text(1));
  area.set_revision(row.Int(2));
  *area.mutable_update_time() = rpc::ToProto(absl::FromUnixMillis(row.Int(3)));
  area.set_polygon_count(row.Int(4));
  area.set_line_count(row.Int(5));
  area.set_buffer_km(row.Real(6));
  area.set_hidden_from_public(row.Int(7) != 0);
  return area;
}

absl::Status SetAreaRevision(Sql& sql, const StudyRecord& study, int64_t revision) {
  return sql.Execute("UPDATE studies SET area_revision = $2 WHERE id = $1", study.id, revision);
}

}  // namespace

absl::StatusOr<std::vector<SeasonCorrection>> LoadCorrections(Sql& sql,
                                                              std::string_view animal_uid) {
  ABSL_ASSIGN_OR_RETURN(const auto rows, sql.Query("SELECT boundary, time_ms FROM "
                                                   "season_corrections WHERE animal_uid = $1 "
                                                   "ORDER BY ordinal",
                                                   animal_uid));
  std::vector<SeasonCorrection> corrections;
  corrections.reserve(rows.size());
  for (const storage::Row& row : rows) {
    corrections.push_back(
        {static_cast<SeasonCorrection::Boundary>(row.Int(0)), absl::FromUnixMillis(row.Int(1))});
  }
  return corrections;
}

absl::Status SaveCorrections(Sql& sql, std::string_view animal_uid,
                             absl::Span<const SeasonCorrection> corrections) {
  ABSL_RETURN_IF_ERROR(
      sql.Execute("DELETE FROM season_corrections WHERE animal_uid = $1", animal_uid));
  for (size_t ordinal = 0; ordinal < corrections.size(); ++ordinal) {
    const auto& [boundary, time] = corrections[ordinal];
    ABSL_RETURN_IF_ERROR(sql.Execute("INSERT INTO season_corrections VALUES ($1, $2, $3, $4)",
                                     animal_uid, ordinal, static_cast<int>(boundary),
                                     absl::ToUnixMillis(time)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::NamedArea>> ListAreas(Sql& sql, const StudyRecord& study,
                                                     const Page& page) {
  ABSL_ASSIGN_OR_RETURN(
      const auto rows,
      sql.Query(
          absl::StrCat(kSelectAreas,
                       " FROM areas WHERE study_id = $1 AND name > $2 ORDER BY name LIMIT $3"),
          study.id, page.after, page.size));
  std::vector<v1::NamedArea> areas;
  areas.reserve(rows.size());
  for (const storage::Row& row : rows) areas.push_back(ToArea(row));
  return areas;
}

absl::StatusOr<std::optional<v1::NamedArea>> FindArea(Sql& sql, const StudyRecord& study,
                                                      std::string_view name) {
  ABSL_ASSIGN_OR_RETURN(
      const auto row,
      sql.QueryRow(
          absl::StrCat(kSelectAreas, ", outline FROM areas WHERE study_id = $1 AND name = $2"),
          study.id, name));
  if (!row) return std::nullopt;
  v1::NamedArea area = ToArea(*row);
  if (area.mutable_outline()->ParseFromString(row->Text(8))) return area;
  return absl::DataLossError(absl::StrCat("The outline of the area ", area.id(), " is damaged."));
}

absl::StatusOr<v1::NamedArea> GetArea(Sql& sql, const StudyRecord& study, std::string_view name) {
  ABSL_ASSIGN_OR_RETURN(std::optional<v1::NamedArea> area, FindArea(sql, study, name));
  if (area) return *std::move(area);
  return NotFound("AREA_NOT_FOUND",
                  absl::StrCat("The study ", Quoted(study.name), " has no area ", Quoted(name),
                               ". `misa areas` lists those that it has."));
}

absl::Status SaveArea(Sql& sql, const StudyRecord& study, const v1::NamedArea& area) {
  ABSL_RETURN_IF_ERROR(DeleteArea(sql, study, area.id(), area.revision()));
  return sql.Execute("INSERT INTO areas VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0)", area.id(),
                     study.id, area.name(), area.revision(),
                     absl::ToUnixMillis(rpc::ToTime(area.update_time())), area.polygon_count(),
                     area.line_count(), area.buffer_km(),
                     storage::Blob{area.outline().SerializeAsString()});
}

absl::Status DeleteArea(Sql& sql, const StudyRecord& study, std::string_view id, int64_t revision) {
  ABSL_RETURN_IF_ERROR(sql.Execute("DELETE FROM areas WHERE id = $1", id));
  return SetAreaRevision(sql, study, revision);
}

absl::Status SetAnimalHidden(Sql& sql, std::string_view uid, bool hidden) {
  return sql.Execute("UPDATE animals SET hidden_from_public = $2 WHERE uid = $1", uid, hidden);
}

absl::Status SetAreaHidden(Sql& sql, std::string_view id, bool hidden) {
  return sql.Execute("UPDATE areas SET hidden_from_public = $2 WHERE id = $1", id, hidden);
}

absl::StatusOr<Hidden> LoadHidden(Sql& sql, const StudyRecord& study) {
  Hidden hidden;
  ABSL_ASSIGN_OR_RETURN(
      const auto animals,
      sql.Query("SELECT uid FROM animals WHERE study_id = $1 AND hidden_from_public = 1 "
                "ORDER BY uid",
                study.id));
  for (const storage::Row& row : animals) hidden.animal_uids.push_back(row.Text(0));
  ABSL_ASSIGN_OR_RETURN(const auto areas,
                        sql.Query(absl::StrCat(kSelectAreas,
                                               " FROM areas WHERE study_id = $1 AND "
                                               "hidden_from_public = 1 ORDER BY id"),
                                  study.id));
  for (const storage::Row& row : areas) hidden.areas.push_back(ToArea(row));
  return hidden;
}

}  // namespace misa::ingestion::annotations

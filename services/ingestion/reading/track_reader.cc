#include "services/ingestion/reading/track_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/file_error.h"
#include "services/ingestion/reading/location_error.h"
#include "services/ingestion/rows/cells.h"

namespace misa::ingestion {
namespace {

// A row holds these as values. Every other column is kept as text, even if MISA also reads it.
constexpr std::array kConsumedFields = {Field::kTime,   Field::kLatitude, Field::kLongitude,
                                        Field::kAnimal, Field::kTag,      Field::kTaxon,
                                        Field::kVisible};

struct KeptColumn {
  int number = 0;  // In Contents::columns.
  int column = 0;  // In the file.
};

using Fault = std::optional<CellFault>;

class TrackReader final : public TableReader {
 public:
  TrackReader(Columns columns, std::vector<KeptColumn> kept, int64_t now_ms, TimeParser& times,
              Contents& contents)
      : columns_(std::move(columns)),
        kept_(std::move(kept)),
        file_(static_cast<int>(contents.file_columns.size()) - 1),
        now_ms_(now_ms),
        times_(times),
        contents_(contents) {}

  absl::StatusOr<Fault> Read(TextRow text) override {
    if (Fault fault = ReadTime(text)) return fault;
    if (Fault fault = ReadPlace(text)) return fault;
    if (Fault fault = ReadMark(text)) return fault;
    if (Fault fault = ReadNames(text)) return fault;
    if (!absl::SimpleAtoi(columns_.Cell(text, Field::kEventId), &row_.event_id)) row_.event_id = 0;
    row_.error_m = row_.has_position() ? EstimateErrorM(columns_, text) : 0;
    cells_.Clear();
    for (const auto [number, column] : kept_) {
      if (!text[column].empty()) AppendCell(number, text[column], cells_);
    }
    row_.cells = cells_.bytes();
    ++contents_.row_count;
    ABSL_RETURN_IF_ERROR(contents_.spool.Add(columns_.Cell(text, Field::kAnimal), file_, row_));
    return std::nullopt;
  }

 private:
  Fault ReadTime(TextRow text) {
    const absl::StatusOr<int64_t> time_ms = times_.Parse(columns_.Cell(text, Field::kTime));
    if (!time_ms.ok()) {
      return CellFault{columns_.Of(Field::kTime), std::string(time_ms.status().message())};
    }
    row_.time_ms = *time_ms;
    row_.future_dated = *time_ms > now_ms_ + kClockToleranceMs;
    return std::nullopt;
  }

  Fault ReadPlace(TextRow text) {
    bool complete = true;
    for (const auto& [field, limit, degrees] :
         {std::tuple{Field::kLatitude, 90, &row_.place.latitude},
          std::tuple{Field::kLongitude, 180, &row_.place.longitude}}) {
      const std::string_view cell = columns_.Cell(text, field);
      const std::optional<double> number = ParseNumber(cell);
      if (number && std::abs(*number) <= limit) {
        *degrees = *number;
      } else if (IsMissing(cell)) {
        complete = false;
      } else {
        return CellFault{
            columns_.Of(field),
            absl::StrCat("is not a number of degrees from -", limit, " to ", limit,
                         ". Give WGS84 degrees with a decimal point, or leave it blank.")};
      }
    }
    if (!complete) row_.place = {};
    return std::nullopt;
  }

  // Sets `truth` if any column of the field has a value, and to true if any is true.
  Fault ReadTruth(TextRow text, Field field, std::optional<bool>& truth) const {
    for (const int column : columns_.All(field)) {
      const std::string_view cell = absl::StripAsciiWhitespace(text[column]);
      if (cell.empty()) continue;
      if (const std::optional<bool> value = ParseTruth(cell)) {
        truth = *value || truth.value_or(false);
      } else if (!IsMissing(cell)) {
        return CellFault{column,
                         "is neither true nor false. Write one of those, or leave it blank."};
      }
    }
    return std::nullopt;
  }

  Fault ReadMark(TextRow text) {
    std::optional<bool> visible;
    std::optional<bool> outlier;
    std::optional<bool> valid;
    if (Fault fault = ReadTruth(text, Field::kVisible, visible)) return fault;
    if (Fault fault = ReadTruth(text, Field::kValid, valid)) return fault;
    const bool is_valid = valid.value_or(false);
    if (!visible.has_value() && columns_.Has(Field::kOutlier)) {
      if (Fault fault = ReadTruth(text, Field::kOutlier, outlier)) return fault;
      visible = is_valid || !outlier.value_or(false);
    }
    if (!visible.value_or(true)) {
      row_.file_mark = Mark::kHidden;
    } else if (is_valid) {
      row_.file_mark = Mark::kValid;
    } else {
      row_.file_mark = visible.has_value() ? Mark::kVisible : Mark::kNone;
    }
    return std::nullopt;
  }

  Fault ReadNames(TextRow text) {
    for (const Field field : {Field::kAnimal, Field::kTag, Field::kTaxon}) {
      if (Fault fault = columns_.CheckNameLength(text, field)) return fault;
    }
    const std::string_view id = columns_.Cell(text, Field::kAnimal);
    row_.tag = columns_.Cell(text, Field::kTag);
    row_.placed_by_tag = id.empty();
    TrackedAnimal& animal = contents_.animals[id];
    if (animal.taxon.empty()) animal.taxon = columns_.Cell(text, Field::kTaxon);
    if (!animal.tags.insert(row_.tag).second) return std::nullopt;
    if (++contents_.deployment_count <= kMaxDeploymentCount) return std::nullopt;
    return CellFault{
        columns_.Of(columns_.Has(Field::kAnimal) ? Field::kAnimal : Field::kTag),
        absl::StrCat("passes the limit of ", kMaxDeploymentCount,
                     " pairs of an animal and a tag. Check that this column names them."),
        "TOO_MANY_DEPLOYMENTS"};
  }

  const Columns columns_;
  const std::vector<KeptColumn> kept_;  // By number.
  const int file_;
  const int64_t now_ms_;
  TimeParser& times_;
  Contents& contents_;
  // Used again for each row, along with their memory.
  Row row_;
  ByteWriter cells_;
};

absl::Status CheckHeader(const Header& header, const Columns& columns) {
  const FileLocation where{header.file, header.line};
  const Field identity = columns.Has(Field::kTag) ? Field::kTag : Field::kAnimal;
  for (const auto& [field, what] : {std::pair{Field::kTime, "time"},
                                    {Field::kLatitude, "latitude"},
                                    {Field::kLongitude, "longitude"},
                                    {identity, "animal"}}) {
    if (columns.Has(field)) continue;
    return FileError(where, absl::StrCat("the header ", Quoted(absl::StrJoin(header.columns, ",")),
                                         " has no column for the ", what,
                                         ". MISA reads Movebank's layout, with the header on the "
                                         "first line. Name that column one of: ",
                                         NamesOf(field), "."));
  }
  for (const Field field : kConsumedFields) {
    if (!columns.Has(field)) continue;
    const std::string& name = header.columns[columns.Of(field)];
    if (std::ranges::count(header.columns, name) == 1) continue;
    return FileError({header.file, header.line, name}, "it appears twice. Remove one of them.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<TableReader>> MakeTrackReader(const Header& header, int64_t now_ms,
                                                             TimeParser& times,
                                                             Contents& contents) {
  Columns columns(header);
  ABSL_RETURN_IF_ERROR(CheckHeader(header, columns));
  std::vector<KeptColumn> kept;
  std::vector<int>& numbers = contents.file_columns.emplace_back();
  for (int column = 0; column < std::ssize(header.columns); ++column) {
    const auto holds = [&](Field field) {
      return columns.Has(field) && columns.Of(field) == column;
    };
    if (std::ranges::any_of(kConsumedFields, holds)) continue;
    ABSL_ASSIGN_OR_RETURN(const int number,
                          NumberColumn(columns.kept_names()[column], contents.columns));
    kept.push_back({number, column});
    numbers.push_back(number);
  }
  std::ranges::sort(kept, {}, &KeptColumn::number);
  return std::make_unique<TrackReader>(std::move(columns), std::move(kept), now_ms, times,
                                       contents);
}

}  // namespace misa::ingestion

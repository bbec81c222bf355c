#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/csv.h"
#include "services/ingestion/queries/fixes.h"
#include "services/ingestion/rows/cells.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

constexpr size_t kPieceBytes = 256 << 10;

void AppendText(std::string_view text, std::string& csv) { AppendCsvCell(text, csv += ','); }

class CsvFormatter {
 public:
  // The public view has none of the other columns.
  explicit CsvFormatter(const StudyView& study) {
    if (study.is_public()) return;
    columns_ = study.record().columns;
    valid_column_ = Column("manually-marked-valid");
    error_column_ = Column("location-error-numerical");
  }

  void AppendHeader(std::string& csv) const {
    csv += "visible,timestamp,location-long,location-lat";
    for (const std::string& name : columns_) AppendText(name, csv);
    csv += ",individual-taxon-canonical-name,tag-local-identifier,individual-local-identifier\n";
  }

  void AppendRow(const AnimalRecord& animal, const Row& row, std::string& csv) {
    cells_.assign(columns_.size(), {});
    ForEachCell(row.cells, [&](int column, std::string_view text) { cells_.at(column) = text; });
    // These two carry a restored fix past the speed filter, and a live fix's error, on import.
    if (row.mark() == Mark::kValid) cells_[valid_column_] = "true";
    std::string error_m;
    if (row.cells.empty() && row.error_m > 0) {
      cells_[error_column_] = error_m = FormatNumber(row.error_m);
    }
    absl::StrAppend(&csv, "true,", FormatTime(row.time_ms), ",", FormatNumber(row.place.longitude),
                    ",", FormatNumber(row.place.latitude));
    for (const std::string_view text : cells_) AppendText(text, csv);
    AppendText(animal.taxon, csv);
    AppendText(row.tag, csv);
    AppendText(animal.id, csv);
    csv += '\n';
  }

 private:
  size_t Column(std::string_view name) {
    const size_t column = std::ranges::find(columns_, name) - columns_.begin();
    if (column == columns_.size()) columns_.emplace_back(name);
    return column;
  }

  std::vector<std::string> columns_;
  size_t valid_column_ = 0;
  size_t error_column_ = 0;
  std::vector<std::string_view> cells_;  // Of the row in hand.
};

}  // namespace

absl::Status ExportCsv(const StudyView& study, std::vector<std::string> animals, TimeRange times,
                       absl::FunctionRef<absl::Status(std::string_view)> send) {
  if (times.empty()) return EndsBeforeStart();
  ABSL_ASSIGN_OR_RETURN(const std::vector<StoredAnimal> selected,
                        study.SelectAnimals(std::move(animals)));
  CsvFormatter formatter(study);
  std::string csv;
  formatter.AppendHeader(csv);
  for (const StoredAnimal& animal : selected) {
    const auto append = [&](const Row& row) -> absl::Status {
      if (csv.size() >= kPieceBytes) {
        ABSL_RETURN_IF_ERROR(send(csv));
        csv.clear();
      }
      formatter.AppendRow(animal.record, row, csv);
      return absl::OkStatus();
    };
    ABSL_RETURN_IF_ERROR(study.ScanFixes(animal, times, Cells::kRead, append));
  }
  return send(csv);
}

}  // namespace misa::ingestion

#include "services/ingestion/reading/tables.h"

#include <optional>
#include <utility>

#include "absl/functional/bind_front.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "common/base/csv.h"
#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/csv_parser.h"
#include "services/ingestion/reading/file_error.h"
#include "services/ingestion/reading/reference_reader.h"
#include "services/ingestion/reading/track_reader.h"

namespace misa::ingestion {

struct Tables::State {
  absl::StatusOr<std::unique_ptr<TableReader>> MakeReader(const Header& header) {
    for (const std::string& column : header.columns) {
      if (column.size() <= kMaxNameBytes) continue;
      return FileError(
          {header.file, header.line, column},
          absl::StrCat("the name is longer than ", kMaxNameBytes, " bytes. Shorten it."),
          "INVALID_NAME");
    }
    if (IsReferenceData(header)) return MakeReferenceReader(header, times, contents);
    if (const Columns columns(header); columns.Has(Field::kTime)) {
      const std::string& name = header.columns[columns.Of(Field::kTime)];
      if (!absl::EqualsIgnoreCase(name, "timestamp")) foreign_time_column = name;
    }
    return MakeTrackReader(header, now_ms, times, contents);
  }

  int64_t now_ms;
  TimeParser times;
  Contents contents;
  std::string foreign_time_column;  // Any but Movebank's, which is in UTC by definition.
  std::optional<CsvParser> parser;
};

absl::StatusOr<Tables> Tables::Create(const std::filesystem::path& directory,
                                      const ReadingOptions& options, absl::Time now) {
  ABSL_ASSIGN_OR_RETURN(const TimeParser times, TimeParser::Create(options.time_zone));
  return Tables(
      std::make_unique<State>(absl::ToUnixMillis(now), times, Contents{.spool = Spool(directory)}));
}

Tables::Tables(std::unique_ptr<State> state) : state_(std::move(state)) {}
Tables::Tables(Tables&&) noexcept = default;
Tables& Tables::operator=(Tables&&) noexcept = default;
Tables::~Tables() = default;

void Tables::StartText(TableSource source) {
  state_->parser.emplace(std::move(source.file),
                         absl::bind_front(&State::MakeReader, state_.get()));
}

absl::Status Tables::AddText(std::string_view bytes) { return state_->parser->Add(bytes); }

void Tables::StartCells(TableSource source) { StartText(std::move(source)); }

absl::Status Tables::AddRow(TextRow cells) {
  return AddText(CsvLine(std::vector<std::string>(cells.begin(), cells.end())));
}

absl::Status Tables::EndTable() { return state_->parser->Finish(); }

absl::StatusOr<Contents> Tables::Finish() && {
  Contents& contents = state_->contents;
  if (contents.row_count == 0 && contents.reference_rows.empty()) {
    return InvalidArgument("NO_ROWS",
                           "There are no rows to import. Check that the export holds data.");
  }
  if (state_->times.met_serial_days()) {
    contents.warnings.emplace_back(
        "Times that are plain numbers were read as a spreadsheet's serial days, counted from "
        "1899-12-30.");
  }
  if (state_->times.assumed_utc() && !state_->foreign_time_column.empty()) {
    contents.warnings.push_back(
        absl::StrCat("The times in ", Quoted(state_->foreign_time_column),
                     " state no zone, and were read as UTC. If they are local, delete the study "
                     "and import them with their time zone."));
  }
  return std::move(contents);
}

}  // namespace misa::ingestion

#include "services/ingestion/reading/tables.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"

#include "services/ingestion/reading/csv_parser.h"
#include "services/ingestion/reading/reading_settings.h"
#include "services/ingestion/reading/table_scanner.h"

namespace misa::ingestion {
namespace {

constexpr size_t kMaxReportCount = 100;

void AddReport(TableReport report, std::vector<TableReport>& reports) {
  const auto way_of = [](const TableReport& r) {
    return std::tie(r.layout, r.columns, r.assumptions);
  };
  const auto same = std::ranges::find(reports, way_of(report), way_of);
  if (same != reports.end()) {
    ++same->table_count;
  } else if (reports.size() < kMaxReportCount) {
    reports.push_back(std::move(report));
  }
}

}  // namespace

struct Tables::State {
  ReadingSettings settings;
  Contents contents;
  std::optional<TableScanner> scanner;
  std::optional<CsvParser> parser;  // For a table of text.
  int64_t line = 0;                 // For a table of cells.
};

absl::StatusOr<Tables> Tables::Create(const std::filesystem::path& directory,
                                      const ReadingOptions& options, absl::Time now) {
  ABSL_ASSIGN_OR_RETURN(ReadingSettings settings, ReadingSettings::Create(options, directory, now));
  return Tables(std::make_unique<State>(std::move(settings), Contents{.spool = Spool(directory)}));
}

Tables::Tables(std::unique_ptr<State> state) : state_(std::move(state)) {}
Tables::Tables(Tables&&) noexcept = default;
Tables& Tables::operator=(Tables&&) noexcept = default;
Tables::~Tables() = default;

void Tables::StartText(TableSource source) {
  StartCells(std::move(source));
  state_->parser.emplace(*state_->scanner, state_->settings.options.encoding);
}

absl::Status Tables::AddText(std::string_view bytes) { return state_->parser->Add(bytes); }

void Tables::StartCells(TableSource source) {
  state_->parser.reset();
  state_->scanner.emplace(std::move(source), state_->settings, state_->contents);
  state_->line = 0;
}

absl::Status Tables::AddRow(TextRow cells) {
  return state_->scanner->Add(cells, ++state_->line, RowEnd::kLastCell);
}

absl::Status Tables::EndTable() {
  std::vector<std::string> of_text;
  if (state_->parser) {
    ABSL_RETURN_IF_ERROR(state_->parser->Finish());
    of_text = state_->parser->Assumptions();
  }
  ABSL_ASSIGN_OR_RETURN(std::vector<TableReport> reports, state_->scanner->Finish());
  for (TableReport& report : reports) {
    report.assumptions.insert(report.assumptions.begin(), of_text.begin(), of_text.end());
    AddReport(std::move(report), state_->contents.tables);
  }
  return absl::OkStatus();
}

absl::StatusOr<Contents> Tables::Finish() && {
  state_->parser.reset();
  Contents& contents = state_->contents;
  if (contents.row_count > 0 || !contents.reference_rows.empty()) return std::move(contents);
  return InvalidArgument(
      "NO_ROWS", absl::StrCat("There are no rows to import. ",
                              contents.warnings.empty() ? "Check that the export holds data."
                                                        : contents.warnings.front()));
}

}  // namespace misa::ingestion

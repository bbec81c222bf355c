#include "services/ingestion/movebank/withdrawal.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"

#include "services/ingestion/rows/cells.h"

namespace misa::ingestion::movebank {
namespace {

// Every row from the API has it. Rows from files and live fixes are not Movebank's to take back.
constexpr std::string_view kStudyColumn = "study-id";

// It is blank while a tag is on no animal. An animal's download never has such rows.
constexpr std::string_view kIndividualColumn = "individual-id";

std::string_view CellAt(const Row& row, int64_t column) {
  std::string_view found;
  ForEachCell(row.cells, [&](int number, std::string_view cell) {
    if (number == column) found = cell;
  });
  return found;
}

}  // namespace

absl::StatusOr<Events> ListEvents(Contents& contents, const std::string& animal) {
  ABSL_ASSIGN_OR_RETURN(Spool::Cursor cursor, contents.spool.Read({animal, ""}));
  Events events;
  for (Arrival arrival;;) {
    ABSL_ASSIGN_OR_RETURN(const bool found, cursor.Next(arrival));
    if (!found) return events;
    if (arrival.row.event_id != 0) events.emplace(arrival.row.event_id, arrival.row.time_ms);
  }
}

absl::StatusOr<int64_t> HideWithdrawn(Editor& editor, const v1::MovebankLink& link,
                                      const std::string& animal, const Events& present,
                                      const CancelCheck& check) {
  if (present.empty()) return 0;
  const std::string source = absl::StrCat(link.movebank_id());
  const auto plan = [&](Draft& draft) {
    const std::vector<std::string>& columns = draft.study.columns;
    const auto source_column = std::ranges::find(columns, kStudyColumn) - columns.begin();
    const auto individual_column = std::ranges::find(columns, kIndividualColumn) - columns.begin();
    for (AnimalDraft& one : draft.animals) {
      if (std::ranges::count(one.AllIds(), animal) == 0) continue;
      one.revisit = TimeRange::All();
      one.amend = [&, source_column, individual_column](Row& row) {
        if (row.event_id == 0 || row.file_mark == Mark::kHidden ||
            present.contains({row.event_id, row.time_ms}) || CellAt(row, source_column) != source ||
            CellAt(row, individual_column).empty()) {
          return false;
        }
        row.file_mark = Mark::kHidden;
        return true;
      };
    }
    return absl::OkStatus();
  };
  ABSL_ASSIGN_OR_RETURN(const Editor::Edited edited,
                        editor.Edit(link.study(), Cause::kCorrection, check, plan));
  int64_t count = 0;
  for (const AnimalDraft& one : edited.draft.animals) count += one.tally.now_hidden_count;
  return count;
}

}  // namespace misa::ingestion::movebank

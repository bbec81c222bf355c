#include "services/habitat/layers/convert/legend.h"

#include <cpl_csv.h>
#include <cpl_error.h>
#include <cpl_string.h>
#include <cpl_vsi.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"

#include "services/habitat/layers/convert/errors.h"

namespace misa::habitat {
namespace {

using Cells = std::vector<std::string>;

constexpr size_t kMaxClassCount = 2000;
constexpr size_t kMaxLabelBytes = 200;

absl::StatusOr<std::vector<Cells>> SplitCsv(std::string csv, const char* separator) {
  VSILFILE* const file =
      VSIFileFromMemBuffer(nullptr, reinterpret_cast<GByte*>(csv.data()), csv.size(),
                           /*bTakeOwnership=*/0);
  std::vector<Cells> rows;
  CPLErrorReset();
  while (char** const cells = CSVReadParseLine3L(file, 0, separator, /*bHonourStrings=*/true,
                                                 /*bKeepLeadingAndClosingQuotes=*/false,
                                                 /*bMergeDelimiter=*/false, /*bSkipBOM=*/true)) {
    Cells& row = rows.emplace_back(cells, cells + CSLCount(cells));
    CSLDestroy(cells);
    for (std::string& cell : row) absl::StripAsciiWhitespace(&cell);
  }
  VSIFCloseL(file);
  if (CPLGetLastErrorType() != CE_Failure) return rows;
  return Refuse("INVALID_LEGEND", "Row ", rows.size() + 1,
                " of the legend opens a quote that nothing closes.");
}

// The first of these names that the header has.
std::optional<size_t> FindColumn(const Cells& header,
                                 std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (size_t i = 0; i < header.size(); ++i) {
      const std::string plain = absl::StrReplaceAll(header[i], {{" ", ""}, {"_", ""}, {"-", ""}});
      if (absl::EqualsIgnoreCase(plain, name)) return i;
    }
  }
  return std::nullopt;
}

struct LegendTable {
  std::vector<Cells> rows;
  size_t header = 0;  // Titles may stand above it.
  size_t code = 0;
  size_t label = 0;
  std::optional<size_t> band;
};

absl::StatusOr<LegendTable> FindTable(std::string_view csv) {
  for (const char* const separator : {",", ";", "\t", "|"}) {
    ABSL_ASSIGN_OR_RETURN(std::vector<Cells> rows, SplitCsv(std::string(csv), separator));
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto code = FindColumn(rows[i], {"code", "value", "classcode", "classid", "id"});
      const auto label =
          FindColumn(rows[i], {"label", "name", "classname", "class", "category", "description"});
      const auto band = FindColumn(rows[i], {"layer", "band"});
      if (code && label) return LegendTable{std::move(rows), i, *code, *label, band};
    }
  }
  return Refuse("INVALID_LEGEND",
                "The legend has no header with the columns code and label. Add one.");
}

absl::Status AddClass(const LegendTable& table, size_t row, std::map<int, std::string>& names) {
  const Cells& cells = table.rows[row];
  const auto refuse = [&](const auto&... words) {
    return Refuse("INVALID_LEGEND", "Row ", row + 1, " of the legend ", words...);
  };
  double code = 0;
  if (!absl::SimpleAtod(cells[table.code], &code) || code != std::floor(code) ||
      std::abs(code) > 1e9) {
    return refuse("has the code \"", Excerpt(cells[table.code]), "\". Make it a whole number.");
  }
  if (cells.size() > table.rows[table.header].size() &&
      !cells[table.rows[table.header].size()].empty()) {
    return refuse("has more cells than the header. Put quotes around a label with a comma.");
  }
  const std::string& label = cells[table.label];
  if (label.size() > kMaxLabelBytes)
    return refuse("has a label of over ", kMaxLabelBytes, " bytes. Shorten it.");
  if (label.empty()) return absl::OkStatus();
  if (names.emplace(static_cast<int>(code), label).first->second != label) {
    return refuse("gives the code ", code, " a second label. Keep one.");
  }
  return names.size() <= kMaxClassCount
             ? absl::OkStatus()
             : refuse("is over the limit of ", kMaxClassCount, " classes.");
}

}  // namespace

absl::StatusOr<std::map<int, std::string>> ReadLegend(std::string_view csv, std::string_view band) {
  ABSL_ASSIGN_OR_RETURN(LegendTable table, FindTable(csv));
  const Cells header = table.rows[table.header];
  std::vector<size_t> rows;
  std::set<std::string> bands;
  for (size_t row = table.header + 1; row < table.rows.size(); ++row) {
    Cells& cells = table.rows[row];
    if (std::ranges::all_of(cells, &std::string::empty) || cells == header) continue;
    cells.resize(std::max(cells.size(), header.size()));
    if (table.band) bands.insert(Excerpt(cells[*table.band]));
    rows.push_back(row);
  }
  if (bands.size() > 1) {
    std::erase_if(rows, [&](size_t row) {
      return !absl::EqualsIgnoreCase(table.rows[row][*table.band], band);
    });
  }
  std::map<int, std::string> names;
  for (const size_t row : rows) {
    ABSL_RETURN_IF_ERROR(AddClass(table, row, names));
  }
  if (!names.empty()) return names;
  if (bands.size() <= 1 || !rows.empty())
    return Refuse("INVALID_LEGEND", "The legend names no class. Give its codes their labels.");
  return Refuse("INVALID_LEGEND", "The legend has no classes for \"", band,
                "\", only for: ", ListChoices({bands.begin(), bands.end()}),
                ". Choose such a band, or keep only the rows that apply.");
}

}  // namespace misa::habitat

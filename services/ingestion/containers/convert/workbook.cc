#include "services/ingestion/containers/convert/workbook.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"

#include "services/ingestion/containers/convert/sheet_values.h"
#include "services/ingestion/containers/convert/source.h"
#include "services/ingestion/containers/kinds.h"
#include "services/ingestion/containers/limits.h"

namespace misa::ingestion {
namespace {

// Excel's own limits.
constexpr size_t kMaxSheetRows = 1 << 20;
constexpr size_t kMaxSheetColumns = 1 << 14;

// What Excel calls a new sheet, before its number.
constexpr auto kDefaultSheetNames = std::to_array<std::string_view>(
    {"Sheet", "Sheet ", "Tabelle", "Feuil", "Hoja", "Foglio", "Blad", "Planilha", "Ark", "Лист"});

struct Sheet {
  std::string name;
  std::string relation;
};

// All but the sheets' cells.
struct Workbook {
  absl::flat_hash_map<std::string, std::string> parts;  // By the id of a relation.
  std::string strings_part;
  std::string styles_part;
  std::vector<Sheet> sheets;
  std::vector<std::string> hidden_sheets;
  bool from_1904 = false;
  std::vector<std::string> strings;
  std::vector<NumberStyle> styles;
};

// Gives `fallback` for anything but a number.
size_t IndexOf(std::string_view text, size_t fallback) {
  size_t index = 0;
  return absl::SimpleAtoi(text, &index) ? index : fallback;
}

// Rich text comes in runs. "rPh" holds how Japanese is pronounced.
bool IsTextRun(const XmlPath& path) { return path.name() == "t" && path.up(1).name != "rPh"; }

absl::Status ReadSheetList(PartReader read_part, Workbook& book) {
  ABSL_RETURN_IF_ERROR(read_part("xl/_rels/workbook.xml.rels", [&](const XmlPath& path) {
    const std::string_view target = path.up(0).Attribute("Target");
    const std::string_view type = path.up(0).Attribute("Type");
    std::string& part = book.parts[path.up(0).Attribute("Id")];
    part = target.starts_with('/') ? std::string(target.substr(1)) : absl::StrCat("xl/", target);
    if (type.ends_with("/sharedStrings")) book.strings_part = part;
    if (type.ends_with("/styles")) book.styles_part = part;
    return absl::OkStatus();
  }));
  return read_part(kWorkbookPart, [&](const XmlPath& path) {
    const XmlElement& element = path.up(0);
    if (path.Is("workbook", "workbookPr")) {
      const std::string_view flag = element.Attribute("date1904");
      book.from_1904 = flag == "1" || flag == "true";
    } else if (path.Is("sheets", "sheet")) {
      const std::string name(element.Attribute("name"));
      const std::string_view state = element.Attribute("state");
      if (state.empty() || state == "visible") {
        book.sheets.push_back({name, std::string(element.Attribute("id"))});
      } else {
        book.hidden_sheets.push_back(name);
      }
    }
    return absl::OkStatus();
  });
}

absl::Status ReadStrings(std::string_view file, PartReader read_part, Workbook& book) {
  if (book.strings_part.empty()) return absl::OkStatus();
  std::string text;
  return read_part(book.strings_part, [&](const XmlPath& path) {
    if (IsTextRun(path)) text += path.up(0).text;
    if (path.name() == "si") book.strings.push_back(UnescapeCell(std::exchange(text, {})));
    return text.size() > kMaxCellRowBytes ? CellRowTooLong(file) : absl::OkStatus();
  });
}

absl::Status ReadStyles(PartReader read_part, Workbook& book) {
  if (book.styles_part.empty()) return absl::OkStatus();
  absl::flat_hash_map<int, NumberStyle> own_formats;
  return read_part(book.styles_part, [&](const XmlPath& path) {
    const auto id = static_cast<int>(IndexOf(path.up(0).Attribute("numFmtId"), 0));
    if (path.Is("numFmts", "numFmt")) {
      own_formats[id] = StyleOfFormat(path.up(0).Attribute("formatCode"));
    } else if (path.Is("cellXfs", "xf")) {
      book.styles.push_back(own_formats.contains(id) ? own_formats[id] : StyleOfBuiltInFormat(id));
    }
    return absl::OkStatus();
  });
}

class SheetReader {
 public:
  SheetReader(const Workbook& book, TableSource table, Receiver& receiver)
      : book_(book), table_(std::move(table)), receiver_(receiver) {}

  absl::Status Visit(const XmlPath& path) {
    if (path.Is("row", "c")) return EndCell(path.up(0), std::exchange(stored_, {}));
    if (path.Is("sheetData", "row")) return EndRow(path.up(0));
    if (path.Is("c", "v") || (IsTextRun(path) && path.IsWithin("is"))) {
      stored_ += path.up(0).text;
      row_bytes_ += path.up(0).text.size();
    }
    return row_bytes_ > kMaxCellRowBytes ? CellRowTooLong(table_.file) : absl::OkStatus();
  }

  bool is_empty() const { return sent_count_ == 0; }

 private:
  absl::Status EndCell(const XmlElement& cell, const std::string& stored) {
    size_t column = 0;  // From 1. A cell that states none follows the last.
    for (const char letter : cell.Attribute("r").substr(0, 4)) {
      if (absl::ascii_isupper(letter)) column = column * 26 + (letter - 'A' + 1);
    }
    column_ = column == 0 ? column_ + 1 : column;
    if (column_ > kMaxSheetColumns) return Damaged(table_.file, "workbook", "too many columns");
    if (stored.empty()) return absl::OkStatus();
    cells_.resize(std::max(cells_.size(), column_));
    ABSL_ASSIGN_OR_RETURN(cells_[column_ - 1], TextOf(cell, stored));
    row_bytes_ += cells_[column_ - 1].size();
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> TextOf(const XmlElement& cell, const std::string& stored) const {
    const std::string_view type = cell.Attribute("t");
    if (type == "s") {
      const size_t index = IndexOf(stored, book_.strings.size());
      if (index < book_.strings.size()) return book_.strings[index];
      return Damaged(table_.file, "workbook", "a cell's text is missing");
    }
    if (type == "b") return stored == "0" ? "false" : "true";
    if (!type.empty() && type != "n") return UnescapeCell(stored);
    const size_t style = IndexOf(cell.Attribute("s"), 0);
    return CellOfStoredNumber(
        stored, style < book_.styles.size() ? book_.styles[style] : NumberStyle::kPlain,
        book_.from_1904);
  }

  absl::Status EndRow(const XmlElement& row) {
    row_ = IndexOf(row.Attribute("r"), row_ + 1);
    column_ = row_bytes_ = 0;
    if (cells_.empty()) return absl::OkStatus();
    if (row_ > kMaxSheetRows) return Damaged(table_.file, "workbook", "too many rows");
    if (is_empty()) {
      ABSL_RETURN_IF_ERROR(receiver_.StartTable(table_));
    }
    // Blank rows are sent too, so that an error gives the row's own number.
    while (++sent_count_ < row_) ABSL_RETURN_IF_ERROR(receiver_.AddRow({}));
    const std::vector<std::string> cells = std::exchange(cells_, {});
    return receiver_.AddRow(std::vector<std::string_view>(cells.begin(), cells.end()));
  }

  const Workbook& book_;
  const TableSource table_;
  Receiver& receiver_;
  size_t row_ = 0;
  size_t column_ = 0;
  size_t sent_count_ = 0;
  size_t row_bytes_ = 0;
  std::string stored_;
  std::vector<std::string> cells_;
};

// A workbook with a sheet for each animal names them after the animals.
TableSource DescribeSheet(std::string_view file, const Workbook& book, std::string_view name) {
  if (book.sheets.size() == 1) return {std::string(file)};
  const std::string_view word = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const bool is_default = std::ranges::count(kDefaultSheetNames, word) > 0;
  return {PartName(file, name), std::string(is_default ? StemOf(file) : name)};
}

}  // namespace

absl::Status ReadWorkbook(std::string_view file, PartReader read_part, Receiver& receiver) {
  Workbook book;
  ABSL_RETURN_IF_ERROR(ReadSheetList(read_part, book));
  ABSL_RETURN_IF_ERROR(ReadStrings(file, read_part, book));
  ABSL_RETURN_IF_ERROR(ReadStyles(read_part, book));
  bool any_cells = false;
  for (const Sheet& sheet : book.sheets) {
    SheetReader reader(book, DescribeSheet(file, book, sheet.name), receiver);
    ABSL_RETURN_IF_ERROR(
        read_part(book.parts[sheet.relation], [&](const XmlPath& it) { return reader.Visit(it); }));
    any_cells |= !reader.is_empty();
  }
  for (const std::string& name : book.hidden_sheets) {
    ABSL_RETURN_IF_ERROR(receiver.Skip(PartName(file, name), "the sheet is hidden. Unhide it."));
  }
  return any_cells ? absl::OkStatus()
                   : receiver.Skip(file, "its sheets are empty. Check the file.");
}

}  // namespace misa::ingestion

#include "services/ingestion/reading/track_reader.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

#include "services/ingestion/reading/file_error.h"
#include "services/ingestion/reading/location_error.h"
#include "services/ingestion/reading/name_reader.h"
#include "services/ingestion/reading/place_reader.h"
#include "services/ingestion/reading/time_reader.h"
#include "services/ingestion/rows/cells.h"

namespace misa::ingestion {
namespace {

struct KeptColumn {
  int number = 0;  // In Contents::columns.
  int column = 0;  // In the file.
};

class TrackReader final : public TableReader {
 public:
  TrackReader(const TableHead& head, NameReader names, Notation& notation,
              const ReadingSettings& settings, Contents& contents)
      : header_(head.header),
        columns_(head.columns),
        times_(header_, columns_,
               {settings.zone, head.preamble.zone, head.preamble.names_zone,
                head.source.times_are_utc},
               notation),
        places_(header_, columns_, head.preamble.crs, settings),
        names_(std::move(names)),
        file_(static_cast<int>(contents.file_columns.size())),
        now_ms_(settings.now_ms),
        contents_(contents) {
    notation.ReadFirstDateOf(times_.columns());
    if (const std::optional<int> column = times_.clock_column()) notation.ReadClockOf(*column);
  }

  // A row holds some columns as values. Every other is kept as text, even if MISA also reads it.
  absl::Status NumberKeptColumns() {
    std::vector<bool> is_consumed(header_.columns.size());
    for (const int column : ConsumedColumns()) {
      const std::string& name = header_.columns[column];
      if (std::ranges::count(header_.columns, name) > 1) {
        return FileError({header_.file, header_.line, name},
                         "it appears twice. Remove one of them.");
      }
      is_consumed[column] = true;
    }
    const std::vector<std::string> names = KeptNames(header_);
    std::vector<int>& numbers = contents_.file_columns.emplace_back();
    for (int column = 0; column < std::ssize(names); ++column) {
      if (is_consumed[column]) continue;
      ABSL_ASSIGN_OR_RETURN(const int number, NumberColumn(names[column], contents_.columns));
      kept_.push_back({number, column});
      numbers.push_back(number);
    }
    std::ranges::sort(kept_, {}, &KeptColumn::number);
    return absl::OkStatus();
  }

  absl::StatusOr<Fault> Read(TextRow text) override {
    if (Fault fault = ReadTimeAndPlace(text)) return fault;
    if (Fault fault = ReadMark(text)) return fault;
    NameReader::Names names;
    if (Fault fault = names_.Read(text, names)) return fault;
    if (Fault fault = NoteAnimal(text, names)) return fault;
    if (!absl::SimpleAtoi(columns_.Cell(text, Field::kEventId), &row_.event_id)) row_.event_id = 0;
    row_.error_m = row_.has_position() ? EstimateErrorM(columns_, text) : 0;
    cells_.Clear();
    for (const auto [number, column] : kept_) {
      if (!text[column].empty()) AppendCell(number, text[column], cells_);
    }
    row_.cells = cells_.bytes();
    ++contents_.row_count;
    ABSL_RETURN_IF_ERROR(contents_.spool.Add(names.animal, file_, row_));
    return std::nullopt;
  }

  absl::Status Finish(TableReport& report) const override {
    if (columns_.layout() != nullptr) report.layout = columns_.layout()->name;
    for (const std::vector<UsedColumn>& used :
         {times_.used(), places_.used(), names_.used(),
          Present({Field::kTaxon, Field::kVisible, Field::kSuspect, Field::kSemiMajorM,
                   Field::kErrorM, Field::kArgosClass, Field::kDop})}) {
      for (const auto [field, column] : used) {
        report.columns.emplace_back(LabelOf(field), header_.columns[column]);
      }
    }
    times_.AddAssumptions(report.assumptions);
    places_.AddAssumptions(report.assumptions);
    for (const auto& [column, fate] : flag_fates_) {
      report.assumptions.push_back(
          absl::StrCat("Rows that are marked in ", Quoted(header_.columns[column]), " ", fate));
    }
    WarnOfNamesakes(report.file);
    return names_.Finish(header_, report.assumptions);
  }

 private:
  // "2023/Anna.csv" and "2024/Anna.csv" are of one animal. "Anna/gps.csv" and "Bo/gps.csv" are not.
  void WarnOfNamesakes(const std::string& file) const {
    const std::string_view name = names_.animal_named_after_file();
    const auto animal = contents_.animals.find(name);
    if (name.empty() || animal == contents_.animals.end()) return;
    absl::flat_hash_set<std::string>& files = animal->second.namesakes;
    if (files.size() == 1 && !files.contains(file) &&
        contents_.warnings.size() < kMaxWarningCount) {
      contents_.warnings.push_back(absl::StrCat(
          "Files such as ", Quoted(*files.begin()), " and ", Quoted(file), " are of one animal, ",
          Quoted(name), ", by their names. If they are not, import each with --animal ID."));
    }
    files.insert(file);
  }

  std::vector<UsedColumn> Present(std::initializer_list<Field> fields) const {
    std::vector<UsedColumn> present;
    for (const Field field : fields) {
      if (columns_.Has(field)) present.push_back({field, columns_.Of(field)});
    }
    return present;
  }

  std::vector<int> ConsumedColumns() const {
    std::vector<int> consumed = times_.columns();
    consumed.resize(std::min<size_t>(consumed.size(), 1));
    for (const std::vector<UsedColumn>& used :
         {places_.used(), names_.used(), Present({Field::kTaxon, Field::kVisible})}) {
      for (const auto [field, column] : used) {
        // Of several names for an animal, a row holds only one.
        const bool is_spare = field == Field::kAnimal && column != used.front().column;
        if (!is_spare && field != Field::kCrs) consumed.push_back(column);
      }
    }
    return consumed;
  }

  Fault ReadTimeAndPlace(TextRow text) {
    Fault place_fault = places_.Read(text, row_.place);
    const auto has_digit = [&](int column) {
      return std::ranges::any_of(text[column], absl::ascii_isdigit);
    };
    const bool has_place = place_fault ? has_digit(place_fault->column) : row_.has_position();
    Fault time_fault = times_.Read(text, has_place, row_.time_ms);
    if (!time_fault) {
      row_.future_dated = row_.time_ms > now_ms_ + kClockToleranceMs;
      return place_fault;
    }
    if (!has_place && time_fault->reason == kUnreadableRow) time_fault->reason = kRemarkRow;
    return time_fault;
  }

  // Sets `truth` if any column of the field has a value, and to true if any is true.
  Fault ReadTruth(TextRow text, Field field, std::optional<bool>& truth) const {
    for (const int column : columns_.All(field)) {
      const std::string_view cell = Trimmed(text[column]);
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

  // Whether a column such as "outlier" or "Predeployment Data" says yes.
  bool IsSuspect(TextRow text, bool is_visible) {
    bool is_suspect = false;
    for (const int column : columns_.All(Field::kSuspect)) {
      const std::string_view cell = Trimmed(text[column]);
      const std::optional<bool> truth = ParseTruth(cell);
      if (IsMissing(cell) || truth == false) continue;
      std::string_view fate = "are hidden. To use them, give --column outlier= with no name.";
      if (is_visible) fate = "are used all the same if they are visible or marked valid.";
      if (!truth.has_value()) fate = "with something other than true or yes are used.";
      flag_fates_.emplace(column, fate);
      is_suspect |= truth.has_value();
    }
    return is_suspect;
  }

  Fault ReadMark(TextRow text) {
    std::optional<bool> visible;
    std::optional<bool> outlier;
    std::optional<bool> valid;
    if (Fault fault = ReadTruth(text, Field::kVisible, visible)) return fault;
    if (Fault fault = ReadTruth(text, Field::kValid, valid)) return fault;
    const bool is_valid = valid.value_or(false);
    const bool is_suspect = IsSuspect(text, visible.value_or(is_valid));
    if (!visible.has_value() && (columns_.Has(Field::kOutlier) || columns_.Has(Field::kSuspect))) {
      if (Fault fault = ReadTruth(text, Field::kOutlier, outlier)) return fault;
      visible = is_valid || (!is_suspect && !outlier.value_or(false));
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

  Fault NoteAnimal(TextRow text, const NameReader::Names& names) {
    if (columns_.Has(Field::kTaxon)) {
      if (Fault fault = CheckNameLength(text, columns_.Of(Field::kTaxon))) return fault;
    }
    row_.tag = names.tag;
    row_.placed_by_tag = names.animal.empty();
    TrackedAnimal& animal = contents_.animals[names.animal];
    if (animal.taxon.empty()) animal.taxon = columns_.Cell(text, Field::kTaxon);
    if (!animal.tags.insert(row_.tag).second) return std::nullopt;
    if (++contents_.deployment_count <= kMaxDeploymentCount) return std::nullopt;
    return CellFault{
        names_.used().empty() ? 0 : names_.used().front().column,
        absl::StrCat("passes the limit of ", kMaxDeploymentCount,
                     " pairs of an animal and a tag. Check that this column names them."),
        "TOO_MANY_DEPLOYMENTS"};
  }

  const Header header_;
  const Columns columns_;
  TimeReader times_;
  PlaceReader places_;
  NameReader names_;
  std::vector<KeptColumn> kept_;  // By number.
  const int file_;
  const int64_t now_ms_;
  Contents& contents_;
  std::set<std::pair<int, std::string_view>> flag_fates_;  // For the report, by column.
  // Used again for each row, along with their memory.
  Row row_;
  ByteWriter cells_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TableReader>> MakeTrackReader(const TableHead& head,
                                                             Notation& notation,
                                                             const ReadingSettings& settings,
                                                             Contents& contents) {
  ABSL_ASSIGN_OR_RETURN(NameReader names,
                        NameReader::Create(head.header, head.columns,
                                           {settings.options.animal, head.preamble, head.source,
                                            contents.reference_rows}));
  auto reader = std::make_unique<TrackReader>(head, std::move(names), notation, settings, contents);
  ABSL_RETURN_IF_ERROR(reader->NumberKeptColumns());
  return reader;
}

}  // namespace misa::ingestion

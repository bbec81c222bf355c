#include "services/ingestion/reading/reference_reader.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "services/ingestion/reading/columns.h"

namespace misa::ingestion {
namespace {

constexpr std::array kReferenceFields = {Field::kAnimal,     Field::kTag,      Field::kTaxon,
                                         Field::kDeployment, Field::kDeployOn, Field::kDeployOff};

// Reference data are held in memory, and an animal's go out with every list of animals.
constexpr size_t kMaxAttributeBytesPerRow = 32 << 10;
constexpr size_t kMaxAttributeBytesPerFile = 64 << 20;

using Fault = std::optional<CellFault>;

class ReferenceReader final : public TableReader {
 public:
  ReferenceReader(const Header& header, TimeParser& times, Contents& contents)
      : columns_(header), times_(times), rows_(contents.reference_rows) {}

  absl::StatusOr<Fault> Read(TextRow text) override {
    for (const Field field : {Field::kAnimal, Field::kTag, Field::kTaxon, Field::kDeployment}) {
      if (Fault fault = columns_.CheckNameLength(text, field)) return fault;
    }
    ReferenceRow row{.animal = std::string(columns_.Cell(text, Field::kAnimal)),
                     .taxon = std::string(columns_.Cell(text, Field::kTaxon)),
                     .deployment = {.id = std::string(columns_.Cell(text, Field::kDeployment)),
                                    .tag = std::string(columns_.Cell(text, Field::kTag)),
                                    .from_reference_data = true}};
    if (row.animal.empty() && row.deployment.tag.empty()) {
      return CellFault{
          columns_.Of(columns_.Has(Field::kAnimal) ? Field::kAnimal : Field::kTag),
          "is blank, and the row needs an animal or a tag. Add one, or remove the row."};
    }
    TimeRange& period = row.deployment.stated_period;
    if (Fault fault = ReadBound(text, Field::kDeployOn, period.start_ms)) return fault;
    if (Fault fault = ReadBound(text, Field::kDeployOff, period.end_ms)) return fault;
    if (period.empty()) {
      return CellFault{columns_.Of(Field::kDeployOff),
                       "is before the deployment's start. Correct one of the two."};
    }
    if (Fault fault = ReadAttributes(text, row)) return fault;
    rows_.push_back(std::move(row));
    return std::nullopt;
  }

 private:
  Fault ReadBound(TextRow text, Field field, int64_t& bound_ms) {
    const std::string_view cell = columns_.Cell(text, field);
    if (IsMissing(cell)) return std::nullopt;
    const absl::StatusOr<int64_t> time_ms = times_.Parse(cell);
    if (!time_ms.ok())
      return CellFault{columns_.Of(field), std::string(time_ms.status().message())};
    bound_ms = *time_ms;
    return std::nullopt;
  }

  Fault ReadAttributes(TextRow text, ReferenceRow& row) {
    size_t row_bytes = 0;
    for (int column = 0; column < std::ssize(text); ++column) {
      const auto holds = [&](Field f) { return columns_.Has(f) && columns_.Of(f) == column; };
      if (text[column].empty() || std::ranges::any_of(kReferenceFields, holds)) continue;
      const std::string& name = columns_.kept_names()[column];
      AttributesFor(name, row).emplace(name, text[column]);
      row_bytes += name.size() + text[column].size();
    }
    file_bytes_ += row_bytes;
    if (rows_.size() < kMaxDeploymentCount && row_bytes <= kMaxAttributeBytesPerRow &&
        file_bytes_ <= kMaxAttributeBytesPerFile) {
      return std::nullopt;
    }
    return CellFault{0,
                     absl::StrCat("starts a row that passes the limits of reference data: 32 KiB a "
                                  "row, 64 MiB a file and ",
                                  kMaxDeploymentCount, " rows. Remove what you do not need."),
                     "REFERENCE_DATA_TOO_LARGE"};
  }

  static Attributes& AttributesFor(std::string_view column, ReferenceRow& row) {
    if (absl::StartsWithIgnoreCase(column, "animal")) return row.animal_attributes;
    if (absl::StartsWithIgnoreCase(column, "tag")) return row.tag_attributes;
    return row.deployment.attributes;
  }

  const Columns columns_;
  TimeParser& times_;
  std::vector<ReferenceRow>& rows_;
  size_t file_bytes_ = 0;
};

}  // namespace

bool IsReferenceData(const Header& header) {
  const Columns columns(header);
  if (columns.Has(Field::kTime) || columns.Has(Field::kLatitude)) return false;
  if (!columns.Has(Field::kAnimal)) return false;
  // An animal alone is not enough: tracks in an unknown layout would pass for reference data.
  const auto is_of_animal_or_tag = [](std::string_view name) {
    return absl::StartsWithIgnoreCase(name, "animal") || absl::StartsWithIgnoreCase(name, "tag");
  };
  return columns.Has(Field::kDeployOn) || columns.Has(Field::kDeployOff) ||
         (columns.Has(Field::kTag) && columns.Has(Field::kDeployment)) ||
         std::ranges::all_of(header.columns, is_of_animal_or_tag);
}

std::unique_ptr<TableReader> MakeReferenceReader(const Header& header, TimeParser& times,
                                                 Contents& contents) {
  return std::make_unique<ReferenceReader>(header, times, contents);
}

}  // namespace misa::ingestion

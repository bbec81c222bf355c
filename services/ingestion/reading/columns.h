// What the columns of a file mean, by a table of their names.

#ifndef MISA_SERVICES_INGESTION_READING_COLUMNS_H_
#define MISA_SERVICES_INGESTION_READING_COLUMNS_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"

#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

enum class Field {
  kTime,
  kLatitude,
  kLongitude,
  kAnimal,
  kTag,
  kTaxon,
  kVisible,
  kOutlier,
  kValid,
  kEventId,
  kSensor,
  kSemiMajorM,
  kSemiMinorM,
  kErrorM,
  kArgosClass,
  kDop,
  kMortality,
  kActivity,
  kTemperature,
  kVoltage,
  kDeployment,
  kDeployOn,
  kDeployOff,
};
inline constexpr int kFieldCount = static_cast<int>(Field::kDeployOff) + 1;

// Finds the fields in a header. Names match whatever their case and punctuation.
class Columns {
 public:
  explicit Columns(const Header& header);

  bool Has(Field field) const { return !All(field).empty(); }

  // The columns that hold a field, from the most preferred name to the least.
  const std::vector<int>& All(Field field) const { return columns_[static_cast<int>(field)]; }

  // The most preferred of them. The header must have the field.
  int Of(Field field) const { return All(field).front(); }

  // The cell in that column without spaces around it; empty if there is no such column.
  std::string_view Cell(TextRow row, Field field) const {
    return Has(field) ? absl::StripAsciiWhitespace(row[Of(field)]) : std::string_view();
  }

  // The first cell among all the field's columns that is not blank.
  std::string_view FirstFilledCell(TextRow row, Field field) const;

  // A fault if the field's cell is too long for a name.
  std::optional<CellFault> CheckNameLength(TextRow row, Field field) const;

  // A distinct name to keep each column under: in the web spelling, if the file has the API's.
  const std::vector<std::string>& kept_names() const { return kept_names_; }

 private:
  std::array<std::vector<int>, kFieldCount> columns_;
  std::vector<std::string> kept_names_;
};

// The names that a field goes by, for a message.
std::string NamesOf(Field field);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_COLUMNS_H_

#ifndef MISA_SERVICES_INGESTION_READING_NOTATION_H_
#define MISA_SERVICES_INGESTION_READING_NOTATION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/reading_settings.h"
#include "services/ingestion/reading/table.h"
#include "services/ingestion/reading/written_time.h"

namespace misa::ingestion {

// How a table writes dates, times of day and decimals, which only the table as a whole can tell:
// 01/02/2024 may be settled by a 13/02/2024 on its last line, and a time of 1500 by one of 143000.
class Notation {
 public:
  Notation(const Columns& columns, const ReadingSettings& settings);

  // From now on a row's one date is in the first of these that has any. Until then, the dates are
  // the bounds of deployments.
  void ReadFirstDateOf(std::vector<int> columns);

  // Names the column whose whole numbers are times of day.
  void ReadClockOf(int column) { clock_column_ = column; }

  void Learn(TextRow row, int64_t line);

  // Whether a row that it has learnt from could still be read in two ways.
  bool is_open() const {
    return has_open_date() || has_open_clock() || (met_comma_number_ && mark_ == Mark::kUnknown);
  }

  // The first date that could, if there is one.
  struct OpenDate {
    int64_t line = 0;
    int column = 0;
    std::string cause;  // With the value.
  };
  std::optional<OpenDate> open_date() const { return has_open_date() ? open_date_ : std::nullopt; }

  // If several orders are left and is_open() is false, they all give the same dates.
  DateOrder date_order() const { return orders_.front(); }
  CellFault DateOutOfOrder(int column) const;

  ClockDigits clock_digits() const;

  // The row with points in place of decimal commas, but for its names. Valid until the next call.
  TextRow WithDecimalPoints(TextRow row);

  void AddAssumptions(std::vector<std::string>& assumptions) const;

 private:
  enum class Mark { kUnknown, kPoint, kComma };

  bool has_open_date() const { return open_date_ && orders_.size() > 1; }
  bool has_open_clock() const { return longest_clock_ > 0 && !clock_is_settled_; }
  void LearnClock(std::string_view digits);
  void LearnOrder(const WrittenTime& time, std::string_view text, int column, int64_t line);
  void LearnMark(TextRow row);

  const int64_t now_ms_;
  const bool order_is_given_;
  std::vector<int> date_columns_;
  bool reads_one_date_ = false;
  std::vector<int> degree_columns_;
  std::vector<int> metre_columns_;
  std::vector<int> large_columns_;  // Those that are read, and whose numbers may be grouped.
  std::vector<int> name_columns_;

  std::vector<DateOrder> orders_;  // Those that fit every date so far. Never empty.
  std::optional<OpenDate> open_date_;
  int64_t settling_line_ = 0;  // The last that ruled an order out.
  std::optional<int> clock_column_;
  size_t longest_clock_ = 0;  // In digits.
  bool clock_is_settled_ = false;
  Mark mark_ = Mark::kUnknown;
  bool met_comma_number_ = false;

  std::vector<std::string> numbers_;
  std::vector<std::string_view> row_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_NOTATION_H_

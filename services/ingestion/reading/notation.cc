#include "services/ingestion/reading/notation.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

std::vector<int> ColumnsOf(const Columns& columns, std::initializer_list<Field> fields) {
  std::vector<int> all;
  for (const Field field : fields) {
    all.insert(all.end(), columns.All(field).begin(), columns.All(field).end());
  }
  return all;
}

}  // namespace

Notation::Notation(const Columns& columns, const ReadingSettings& settings)
    : now_ms_(settings.now_ms),
      order_is_given_(settings.date_order.has_value()),
      date_columns_(ColumnsOf(columns, {Field::kDeployOn, Field::kDeployOff})),
      degree_columns_(ColumnsOf(columns, {Field::kLatitude, Field::kLongitude})),
      metre_columns_(ColumnsOf(columns, {Field::kX, Field::kY})),
      large_columns_(
          ColumnsOf(columns, {Field::kTime, Field::kDate, Field::kEventId, Field::kSemiMajorM,
                              Field::kSemiMinorM, Field::kErrorM, Field::kX, Field::kY})),
      name_columns_(ColumnsOf(columns, {Field::kAnimal, Field::kLooseAnimal, Field::kTag,
                                        Field::kDeployment, Field::kStudy})),
      orders_(kDateOrders.begin(), kDateOrders.end()) {
  if (settings.date_order) orders_ = {*settings.date_order};
  if (!columns.HasPlaces()) mark_ = Mark::kPoint;
}

void Notation::Learn(TextRow row, int64_t line) {
  if (mark_ == Mark::kUnknown) LearnMark(row);
  const std::string_view clock = clock_column_ ? DigitsOfClock(Trimmed(row[*clock_column_])) : "";
  if (!clock.empty()) LearnClock(clock);
  for (const int column : date_columns_) {
    if (orders_.size() == 1) return;
    if (!clock.empty() && column == clock_column_) continue;
    const std::string_view text = Trimmed(row[column]);
    const bool is_iso = text.size() > 7 && text[4] == '-' && text[7] == '-';  // Spares it a parse.
    const std::optional<WrittenTime> time = is_iso ? std::nullopt : ParseWrittenTime(text);
    if (time && time->needs_order) LearnOrder(*time, text, column, line);
    if (reads_one_date_ && (is_iso || (time && time->has_date()))) return;
  }
}

void Notation::ReadFirstDateOf(std::vector<int> columns) {
  date_columns_ = std::move(columns);
  reads_one_date_ = true;
}

void Notation::LearnClock(std::string_view digits) {
  if (digits == "0") return;  // Midnight, however it is meant.
  longest_clock_ = std::max(longest_clock_, digits.size());
  // No zeros were lost if one is left.
  clock_is_settled_ |= digits.size() == 6 || digits.starts_with('0');
}

ClockDigits Notation::clock_digits() const {
  if (longest_clock_ == 6) return ClockDigits::kHhmmss;
  if (longest_clock_ == 5) return ClockDigits::kUnclear;
  return longest_clock_ > 2 ? ClockDigits::kHhmm : ClockDigits::kAsWritten;
}

void Notation::LearnOrder(const WrittenTime& time, std::string_view text, int column,
                          int64_t line) {
  const auto rules_out = [&](DateOrder order) {
    // 31/12/17 would be in 2031 if the year came first.
    const std::optional<int> day = time.DayIn(order);
    return !day || (order == DateOrder::kYearFirst && (*day - 1) * kMsPerDay > now_ms_);
  };
  if (std::ranges::all_of(orders_, rules_out)) return;  // Its reader will refuse it.
  if (std::erase_if(orders_, rules_out) > 0) settling_line_ = line;
  const auto other = std::ranges::find_if(
      orders_, [&](DateOrder order) { return time.DayIn(order) != time.DayIn(date_order()); });
  if (open_date_ || other == orders_.end()) return;
  const auto date_in = [&](DateOrder order) {
    return FormatTime(*time.DayIn(order) * kMsPerDay).substr(0, 10);
  };
  open_date_ = {
      line, column,
      absl::StrCat(Quoted(text), " may be on ", date_in(date_order()), " or on ", date_in(*other),
                   ", and no date in the file settles the order of day and month. Give "
                   "--date-order dmy, mdy or ymd.")};
}

void Notation::LearnMark(TextRow row) {
  for (const bool in_degrees : {true, false}) {
    for (const int column : in_degrees ? degree_columns_ : metre_columns_) {
      const std::string_view text = Trimmed(row[column]);
      const std::optional<double> number = ParseNumber(text);
      if (!number) continue;
      const std::optional<std::string> with_point = WithDecimalPoint(text);
      // 278,700 metres may be grouped, and 47,509 degrees cannot be.
      if (with_point && (in_degrees || ParseNumber(*with_point) == number)) {
        mark_ = Mark::kComma;
      } else if (absl::StrContains(text, '.')) {
        mark_ = Mark::kPoint;
      }
      if (mark_ != Mark::kUnknown) return;
    }
  }
  met_comma_number_ |= std::ranges::any_of(
      row, [](std::string_view text) { return WithDecimalPoint(Trimmed(text)).has_value(); });
}

CellFault Notation::DateOutOfOrder(int column) const {
  const std::string cause = absl::StrCat("is no date in the order ", NameOf(date_order()));
  if (order_is_given_) return {column, cause + ". Correct it, or --date-order."};
  return {column,
          absl::StrCat(cause, ", which line ", settling_line_,
                       " has. A spreadsheet may have turned some dates round, so import the "
                       "original file, or else give --date-order."),
          "AMBIGUOUS_DATE_ORDER"};
}

TextRow Notation::WithDecimalPoints(TextRow row) {
  if (mark_ != Mark::kComma) return row;
  row_.assign(row.begin(), row.end());
  numbers_.resize(row.size());
  for (int column = 0; column < std::ssize(row); ++column) {
    std::optional<std::string> number = WithDecimalPoint(Trimmed(row[column]));
    // In another column, 151.510 may well be a radio's frequency.
    if (!number && std::ranges::count(large_columns_, column) > 0) {
      number = WithoutGroupingPoints(Trimmed(row[column]));
    }
    if (!number || std::ranges::count(name_columns_, column) > 0) continue;
    row_[column] = numbers_[column] = *std::move(number);
  }
  return row_;
}

void Notation::AddAssumptions(std::vector<std::string>& assumptions) const {
  if (order_is_given_ || (settling_line_ > 0 && orders_.size() == 1)) {
    assumptions.push_back(absl::StrCat("Dates are in the order ", NameOf(date_order()),
                                       order_is_given_ ? ", as given, unless they show another."
                                                       : ", as no other fits them all."));
  }
  if (clock_digits() == ClockDigits::kHhmm) assumptions.emplace_back("Times of day are HHMM.");
  if (clock_digits() == ClockDigits::kHhmmss) assumptions.emplace_back("Times of day are HHMMSS.");
  if (mark_ == Mark::kComma) assumptions.emplace_back("Numbers have decimal commas.");
}

}  // namespace misa::ingestion

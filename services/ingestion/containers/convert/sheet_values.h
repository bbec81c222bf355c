// A workbook keeps times as numbers, and tells them from other numbers only by their format.

#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_SHEET_VALUES_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_SHEET_VALUES_H_

#include <string>
#include <string_view>

namespace misa::ingestion {

enum class NumberStyle { kPlain, kDate, kTime };  // kTime may show the date too.

// For one of the formats that every workbook has.
NumberStyle StyleOfBuiltInFormat(int id);

// For a code such as "dd/mm/yyyy hh:mm".
NumberStyle StyleOfFormat(std::string_view code);

// A stored number as a cell. A time is given in full, however little its format shows:
// "2024-05-31", "13:29:00" or "2024-05-31 13:29:00.250". Old Macs count days from 1904.
std::string CellOfStoredNumber(std::string_view stored, NumberStyle style, bool from_1904);

// Undoes the "_x000D_" in which a workbook keeps control characters.
std::string UnescapeCell(std::string_view text);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_SHEET_VALUES_H_

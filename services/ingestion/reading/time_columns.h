// Which of a table's columns give its times.

#ifndef MISA_SERVICES_INGESTION_READING_TIME_COLUMNS_H_
#define MISA_SERVICES_INGESTION_READING_TIME_COLUMNS_H_

#include <string_view>
#include <vector>

#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// Whether a name is "timestamp" with no hint at a zone other than UTC.
bool IsNamedTimestamp(std::string_view name);

// The best column, and those that can complete its times because they are in no other zone. They
// are in the order of their fields. `columns` must have times.
std::vector<UsedColumn> ChooseTimeColumns(const Header& header, const Columns& columns);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_TIME_COLUMNS_H_

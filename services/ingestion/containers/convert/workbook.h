#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_WORKBOOK_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_WORKBOOK_H_

#include <string_view>

#include "absl/functional/function_ref.h"

#include "common/base/status.h"
#include "services/ingestion/containers/convert/xml.h"
#include "services/ingestion/containers/receiver.h"

namespace misa::ingestion {

// A zip archive with this member is an xlsx workbook.
inline constexpr std::string_view kWorkbookPart = "xl/workbook.xml";

// Visits the member of that name, and fails if there is none.
using PartReader = absl::FunctionRef<absl::Status(std::string_view part, XmlVisitor)>;

// Gives a table for each sheet that is not hidden, row for row. Sheets are streamed, and times are
// read from their stored numbers. GDAL would hold a sheet in memory, and cut times to their format.
absl::Status ReadWorkbook(std::string_view file, PartReader read_part, Receiver& receiver);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_WORKBOOK_H_

#ifndef MISA_SERVICES_INGESTION_READING_REFERENCE_READER_H_
#define MISA_SERVICES_INGESTION_READING_REFERENCE_READER_H_

#include <memory>

#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/notation.h"
#include "services/ingestion/reading/reading_settings.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// Whether a header is that of reference data: it names animals or tags, and has no times or places.
bool IsReferenceData(const Header& header, const Columns& columns);

// `notation` and `contents` must outlive the reader.
std::unique_ptr<TableReader> MakeReferenceReader(const Header& header, const Notation& notation,
                                                 const ReadingSettings& settings,
                                                 Contents& contents);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_REFERENCE_READER_H_

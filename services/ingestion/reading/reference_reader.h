#ifndef MISA_SERVICES_INGESTION_READING_REFERENCE_READER_H_
#define MISA_SERVICES_INGESTION_READING_REFERENCE_READER_H_

#include <memory>

#include "services/ingestion/reading/contents.h"
#include "services/ingestion/reading/table.h"
#include "services/ingestion/reading/values.h"

namespace misa::ingestion {

// Whether a header is that of reference data: it names animals or tags, and has no times or places.
bool IsReferenceData(const Header& header);

// `times` and `contents` must outlive the reader.
std::unique_ptr<TableReader> MakeReferenceReader(const Header& header, TimeParser& times,
                                                 Contents& contents);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_REFERENCE_READER_H_

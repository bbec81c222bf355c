#ifndef MISA_SERVICES_INGESTION_WRITING_WARNINGS_H_
#define MISA_SERVICES_INGESTION_WRITING_WARNINGS_H_

#include <string>
#include <vector>

#include "services/ingestion/writing/draft.h"

namespace misa::ingestion {

// Adds a sentence for each thing in a finished import that the user should look at.
void AddWarnings(const Draft& draft, std::vector<std::string>& warnings);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_WARNINGS_H_

#ifndef MISA_SERVICES_INGESTION_READING_READING_SETTINGS_H_
#define MISA_SERVICES_INGESTION_READING_READING_SETTINGS_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "services/ingestion/reading/columns.h"
#include "services/ingestion/reading/crs.h"
#include "services/ingestion/reading/reading_options.h"
#include "services/ingestion/reading/written_time.h"

namespace misa::ingestion {

// An import's options, checked and ready for use.
struct ReadingSettings {
  // Fails, naming it, if an option makes no sense.
  static absl::StatusOr<ReadingSettings> Create(const ReadingOptions& options,
                                                std::filesystem::path directory, absl::Time now);

  ReadingOptions options;
  std::filesystem::path directory;  // For nameless files.
  int64_t now_ms = 0;
  std::optional<absl::TimeZone> zone;
  std::optional<DateOrder> date_order;
  std::optional<Crs> crs;
  std::vector<ColumnChoice> columns;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_READING_SETTINGS_H_

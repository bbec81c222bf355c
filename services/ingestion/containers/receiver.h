#ifndef MISA_SERVICES_INGESTION_CONTAINERS_RECEIVER_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_RECEIVER_H_

#include <string_view>

#include "common/base/status.h"
#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// Takes what a container holds. A file or a table lasts until the next starts.
class Receiver {
 public:
  virtual ~Receiver() = default;

  // A member of an archive: "tracks.zip/2024/a.csv".
  virtual absl::Status StartFile(std::string_view name) = 0;
  virtual absl::Status Add(std::string_view bytes) = 0;

  // A sheet, a layer, or the points of a file.
  virtual absl::Status StartTable(const TableSource& table) = 0;
  // The header is a row like any other, and the rows of a sheet differ in length.
  virtual absl::Status AddRow(TextRow cells) = 0;

  // Something that holds no tracks. `cause` is as for FileError().
  virtual absl::Status Skip(std::string_view name, std::string_view cause) = 0;

  // A sentence for the report, on what was assumed or left out.
  virtual absl::Status Note(std::string_view sentence) = 0;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_RECEIVER_H_

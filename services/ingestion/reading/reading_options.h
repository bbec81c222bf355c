#ifndef MISA_SERVICES_INGESTION_READING_READING_OPTIONS_H_
#define MISA_SERVICES_INGESTION_READING_READING_OPTIONS_H_

#include <string>
#include <vector>

namespace misa::ingestion {

// What a user says to settle what the files leave open. Each is as in ImportFilesRequest.
struct ReadingOptions {
  std::string time_zone;
  std::string date_order;
  std::string crs;
  std::string encoding;
  std::string animal;
  std::vector<std::string> columns;
  bool swap_coordinates = false;
  bool skip_unreadable_rows = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_READING_OPTIONS_H_

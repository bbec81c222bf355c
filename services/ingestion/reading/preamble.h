#ifndef MISA_SERVICES_INGESTION_READING_PREAMBLE_H_
#define MISA_SERVICES_INGESTION_READING_PREAMBLE_H_

#include <optional>
#include <string>

#include "absl/time/time.h"

#include "services/ingestion/reading/table.h"

namespace misa::ingestion {

// What the rows above a header say, as "Product ID: 100892" or in two cells.
struct Preamble {
  void Add(TextRow row);
  bool operator==(const Preamble&) const = default;

  std::string animal;
  std::string tag;
  std::string crs;  // Or a datum.
  std::optional<absl::TimeZone> zone;
  bool names_zone = false;  // Even if it is none that MISA knows.
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_PREAMBLE_H_

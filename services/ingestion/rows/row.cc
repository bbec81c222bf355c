#include "services/ingestion/rows/row.h"

#include <array>

namespace misa::ingestion {
namespace {

constexpr std::array<std::string_view, kVerdictCount> kVerdictNames = {
    "usable",    "hidden",         "no_position", "no_animal", "future_date", "outside_deployment",
    "duplicate", "impossible_jump"};

}  // namespace

std::string_view NameOf(Verdict verdict) { return kVerdictNames[static_cast<int>(verdict)]; }

std::optional<Verdict> ReasonNamed(std::string_view name) {
  for (int number = 1; number < kVerdictCount; ++number) {
    if (kVerdictNames[number] == name) return static_cast<Verdict>(number);
  }
  return std::nullopt;
}

uint16_t PackFlags(const Row& row) {
  return static_cast<int>(row.verdict) | static_cast<int>(row.file_mark) << 8 |
         static_cast<int>(row.user_mark) << 10 | row.future_dated << 12 | row.placed_by_tag << 13;
}

void UnpackFlags(uint16_t flags, Row& row) {
  row.verdict = static_cast<Verdict>((flags & 0xff) % kVerdictCount);
  row.file_mark = static_cast<Mark>(flags >> 8 & 3);
  row.user_mark = static_cast<Mark>(flags >> 10 & 3);
  row.future_dated = flags >> 12 & 1;
  row.placed_by_tag = flags >> 13 & 1;
}

}  // namespace misa::ingestion

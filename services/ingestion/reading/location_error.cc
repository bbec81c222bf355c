#include "services/ingestion/reading/location_error.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/match.h"

#include "services/ingestion/reading/values.h"

namespace misa::ingestion {
namespace {

struct TypicalError {
  std::string_view name;
  float metres;
};

constexpr double kMetresPerDop = 10;
constexpr double kMaxErrorM = 1e6;

// Rounded up from field trials, such as Vincent et al. 2002. Class G is a GPS fix sent by Argos.
constexpr auto kArgosClasses = std::to_array<TypicalError>({{"G", 30},
                                                            {"3", 250},
                                                            {"2", 500},
                                                            {"1", 1000},
                                                            {"A", 2500},
                                                            {"0", 3500},
                                                            {"B", 7000},
                                                            {"Z", 15'000}});

// By Movebank's names, and by its numbers.
constexpr auto kSensors = std::to_array<TypicalError>({
    {"gps", 30},
    {"653", 30},
    {"gnss", 30},
    {"3090218818", 30},
    {"argos-doppler-shift", 3500},
    {"82798", 3500},
    {"sigfox-geolocation", 15'000},
    {"2299894820", 15'000},
    {"solar-geolocator", 200'000},
    {"3886361", 200'000},
});

float LookUp(absl::Span<const TypicalError> table, std::string_view name) {
  if (name.empty()) return 0;
  for (const TypicalError& entry : table) {
    if (absl::EqualsIgnoreCase(entry.name, name)) return entry.metres;
  }
  return 0;
}

}  // namespace

float EstimateErrorM(const Columns& columns, TextRow row) {
  const auto number = [&](Field field) {
    const std::string_view text = columns.FirstFilledCell(row, field);
    return text.empty() ? 0 : std::clamp(ParseNumber(text).value_or(0), 0.0, kMaxErrorM);
  };
  if (const double major = number(Field::kSemiMajorM); major > 0) {
    // Argos draws its ellipses at the square root of two standard deviations.
    return std::hypot(major, number(Field::kSemiMinorM)) / 2;
  }
  if (const double stated = number(Field::kErrorM); stated > 0) return stated;
  const float by_class = LookUp(kArgosClasses, columns.FirstFilledCell(row, Field::kArgosClass));
  if (by_class > 0) return by_class;
  if (const double dop = number(Field::kDop); dop > 0) return dop * kMetresPerDop;
  return LookUp(kSensors, columns.FirstFilledCell(row, Field::kSensor));
}

}  // namespace misa::ingestion

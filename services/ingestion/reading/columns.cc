#include "services/ingestion/reading/columns.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

struct FieldNames {
  Field field;
  std::string_view names;  // The most preferred first.
};

constexpr std::array<FieldNames, kFieldCount> kFieldNames = {{
    {Field::kTime, "timestamp date-time"},
    {Field::kLatitude, "location-lat latitude lat"},
    {Field::kLongitude, "location-long longitude long lon"},
    {Field::kAnimal,
     "individual-local-identifier animal-id bird-name bird-id individual-id animal"},
    {Field::kTag, "tag-local-identifier tag-id device-info-serial"},
    {Field::kTaxon, "individual-taxon-canonical-name animal-taxon taxon-canonical-name"},
    {Field::kVisible, "visible"},
    {Field::kOutlier, "manually-marked-outlier algorithm-marked-outlier import-marked-outlier"},
    {Field::kValid, "manually-marked-valid"},
    {Field::kEventId, "event-id"},
    {Field::kSensor, "sensor-type sensor-type-id"},
    {Field::kSemiMajorM, "argos:semi-major"},
    {Field::kSemiMinorM, "argos:semi-minor"},
    {Field::kErrorM,
     "argos:error-radius location-error-numerical eobs:horizontal-accuracy-estimate "
     "gps:horizontal-accuracy-estimate"},
    {Field::kArgosClass, "argos:lc"},
    {Field::kDop, "gps:hdop hdop gps:dop dop gps:pdop pdop"},
    {Field::kMortality, "mortality-status mortality mort-status"},
    {Field::kActivity, "activity-count eobs:activity activity"},
    {Field::kTemperature,
     "external-temperature eobs:temperature internal-temperature temperature temp temp-c"},
    {Field::kVoltage, "tag-voltage eobs:battery-voltage battery-voltage voltage main-v"},
    {Field::kDeployment, "deployment-local-identifier local-identifier deployment-id"},
    {Field::kDeployOn, "deploy-on-date deploy-on-timestamp"},
    {Field::kDeployOff, "deploy-off-date deploy-off-timestamp"},
}};

// The web spelling puts a colon after these.
constexpr auto kVendorPrefixes =
    std::to_array<std::string_view>({"argos", "bar", "eobs", "gps", "icarus", "mag"});

std::string MatchingKey(std::string_view name) {
  std::string key = absl::AsciiStrToLower(name);
  std::erase_if(key, [](char c) { return absl::ascii_ispunct(c) || absl::ascii_isspace(c); });
  return key;
}

std::string ToWebSpelling(std::string_view api_name) {
  std::string name = absl::StrReplaceAll(api_name, {{"_", "-"}});
  for (const std::string_view prefix : kVendorPrefixes) {
    if (name.starts_with(absl::StrCat(prefix, "-"))) name[prefix.size()] = ':';
  }
  return name;
}

std::vector<std::string> KeptNames(const std::vector<std::string>& columns) {
  const bool api_spelling = std::ranges::any_of(columns, [](std::string_view name) {
    return name == "location_lat" || name == "deploy_on_timestamp" || name == "deploy_on_date";
  });
  absl::flat_hash_set<std::string> taken;
  std::vector<std::string> names;
  for (const std::string& column : columns) {
    std::string stem = api_spelling ? ToWebSpelling(column) : column;
    if (stem.empty()) stem = "unnamed";
    std::string name = stem;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = absl::StrCat(stem, "-", copy);
    names.push_back(name);
  }
  return names;
}

}  // namespace

Columns::Columns(const Header& header) : kept_names_(KeptNames(header.columns)) {
  std::vector<std::string> keys(header.columns.size());
  std::ranges::transform(header.columns, keys.begin(), MatchingKey);
  for (const auto& [field, names] : kFieldNames) {
    for (const std::string_view name : absl::StrSplit(names, ' ')) {
      const std::string key = MatchingKey(name);
      for (int column = 0; column < std::ssize(keys); ++column) {
        if (keys[column] == key) columns_[static_cast<int>(field)].push_back(column);
      }
    }
  }
}

std::string_view Columns::FirstFilledCell(TextRow row, Field field) const {
  for (const int column : All(field)) {
    if (!row[column].empty()) return absl::StripAsciiWhitespace(row[column]);
  }
  return {};
}

std::optional<CellFault> Columns::CheckNameLength(TextRow row, Field field) const {
  if (!Has(field) || row[Of(field)].size() <= kMaxNameBytes) return std::nullopt;
  return CellFault{Of(field), absl::StrCat("is longer than ", kMaxNameBytes, " bytes. Shorten it."),
                   "INVALID_NAME"};
}

std::string NamesOf(Field field) {
  const auto* entry = std::ranges::find(kFieldNames, field, &FieldNames::field);
  return absl::StrReplaceAll(entry->names, {{" ", ", "}});
}

}  // namespace misa::ingestion

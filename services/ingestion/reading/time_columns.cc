#include "services/ingestion/reading/time_columns.h"

#include <algorithm>
#include <tuple>

#include "re2/re2.h"

namespace misa::ingestion {
namespace {

// Times in UTC come first, and local ones last.
int ZoneRank(std::string_view name) {
  const NamedZone zone = ZoneOfName(name);
  if (zone.offset_ms || IsNamedTimestamp(name)) return 0;
  return zone.is_local ? 2 : 1;
}

}  // namespace

bool IsNamedTimestamp(std::string_view name) {
  // "(Pacific Time)" and "(Alaska)" may be zones. "(ms)" and "(yyyy-mm-dd hh:mm)" are not.
  static constexpr LazyRE2 kWordsInBrackets = {R"([(\[][\pL ]{4,}[)\]])"};
  return MatchingKey(name).starts_with("timestamp") && !ZoneOfName(name).is_local &&
         !RE2::PartialMatch(name, *kWordsInBrackets);
}

std::vector<UsedColumn> ChooseTimeColumns(const Header& header, const Columns& columns) {
  std::vector<UsedColumn> all;
  for (auto field = Field::kTime; field <= Field::kSecond;
       field = static_cast<Field>(static_cast<int>(field) + 1)) {
    for (const int column : columns.All(field)) all.push_back({field, column});
  }
  const UsedColumn lead = *std::ranges::min_element(all, {}, [&](UsedColumn use) {
    return std::tuple(!columns.IsChosen(use.field), use.field > Field::kClock,
                      ZoneRank(header.columns[use.column]));
  });
  const NamedZone lead_zone = ZoneOfName(header.columns[lead.column]);
  std::erase_if(all, [&](UsedColumn use) {
    const NamedZone zone = ZoneOfName(header.columns[use.column]);
    if (use.field == Field::kTime) return use.column != lead.column;
    return zone.is_stated() && lead_zone.is_stated() && zone != lead_zone;
  });
  std::ranges::stable_sort(all, {}, [&](UsedColumn use) {
    return std::tuple(use.field, use.column != lead.column,
                      ZoneOfName(header.columns[use.column]) != lead_zone);
  });
  all.erase(std::ranges::unique(all, {}, &UsedColumn::field).begin(), all.end());
  // Beside a date, a column such as "Fix time" gives the time of day.
  if (lead.field == Field::kDate && columns.Has(Field::kTime) && !columns.Has(Field::kClock)) {
    const int column = columns.Of(Field::kTime);
    if (!ZoneOfName(header.columns[column]).is_local) {
      all.insert(all.begin() + 1, {Field::kClock, column});
    }
  }
  return all;
}

}  // namespace misa::ingestion

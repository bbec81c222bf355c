#include <utility>

#include "common/features/result_tables.h"
#include "common/features/table.h"
#include "common/rpc/study_seasons.h"

namespace misa::features {
namespace {

constexpr int kMiddleDecimals = 5;  // A season's places are middles of many fixes.

double InDays(absl::Duration duration) { return Rounded(absl::ToDoubleHours(duration) / 24); }

geo::LatLng RoundMiddle(geo::LatLng place) {
  return {Rounded(place.latitude, kMiddleDecimals), Rounded(place.longitude, kMiddleDecimals)};
}

void AddSeason(std::string_view animal, const Season& season, TableBuilder& table) {
  const geo::LatLng origin = RoundMiddle(season.origin);
  const geo::LatLng destination = RoundMiddle(season.destination);
  geo::Line line = {origin};
  absl::Duration paused;
  for (const Stopover& stopover : season.stopovers) {
    line.push_back(RoundMiddle(stopover.place));
    paused += stopover.end - stopover.start;
  }
  if (line.size() > 1 || destination != origin) line.push_back(destination);
  table.AddLine(line).Set({{"animal", animal},
                           {"kind", NameOf(season.kind)},
                           {"start_time", season.start},
                           {"end_time", season.end},
                           {"duration_days", InDays(season.duration())},
                           {"distance_km", Rounded(season.distance_km())},
                           {"path_km", Rounded(season.path_km)},
                           {"origin_latitude", origin.latitude},
                           {"origin_longitude", origin.longitude},
                           {"destination_latitude", destination.latitude},
                           {"destination_longitude", destination.longitude},
                           {"stopover_count", std::ssize(season.stopovers)},
                           {"stopover_days", InDays(paused)},
                           {"fix_count", season.fix_count},
                           {"longest_gap_days", InDays(season.longest_gap)},
                           {"open_start", season.open_start},
                           {"open_end", season.open_end},
                           {"start_corrected", season.start_corrected},
                           {"end_corrected", season.end_corrected}});
}

}  // namespace

v1::FeatureTable SeasonTable(const v1::ListSeasonsResponse& seasons) {
  TableBuilder table("seasons", {{"animal", kText},
                                 {"kind", kText},
                                 {"start_time", kTime},
                                 {"end_time", kTime},
                                 {"duration_days", kNumber},
                                 {"distance_km", kNumber},
                                 {"path_km", kNumber},
                                 {"origin_latitude", kNumber},
                                 {"origin_longitude", kNumber},
                                 {"destination_latitude", kNumber},
                                 {"destination_longitude", kNumber},
                                 {"stopover_count", kInteger},
                                 {"stopover_days", kNumber},
                                 {"fix_count", kInteger},
                                 {"longest_gap_days", kNumber},
                                 {"open_start", kTruth},
                                 {"open_end", kTruth},
                                 {"start_corrected", kTruth},
                                 {"end_corrected", kTruth}});
  for (const v1::Season& season : seasons.seasons()) {
    AddSeason(season.animal(), rpc::ToSeason(season), table);
  }
  return std::move(table).Build();
}

v1::FeatureTable StopoverTable(const v1::ListSeasonsResponse& seasons) {
  TableBuilder table("stopovers", {{"animal", kText},
                                   {"start_time", kTime},
                                   {"end_time", kTime},
                                   {"duration_days", kNumber},
                                   {"latitude", kNumber},
                                   {"longitude", kNumber},
                                   {"journey_start_time", kTime}});
  for (const v1::Season& proto : seasons.seasons()) {
    const Season season = rpc::ToSeason(proto);
    for (const Stopover& stopover : season.stopovers) {
      const geo::LatLng place = RoundMiddle(stopover.place);
      table.AddPoint(place).Set({{"animal", proto.animal()},
                                 {"start_time", stopover.start},
                                 {"end_time", stopover.end},
                                 {"duration_days", InDays(stopover.end - stopover.start)},
                                 {"latitude", place.latitude},
                                 {"longitude", place.longitude},
                                 {"journey_start_time", season.start}});
    }
  }
  return std::move(table).Build();
}

}  // namespace misa::features

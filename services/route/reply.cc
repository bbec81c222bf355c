#include "services/route/reply.h"

#include <cmath>

#include "common/rpc/convert.h"

namespace misa::route {
namespace {

// Further digits would claim a precision that no forecast has, and would double the JSON.
void Write(geo::LatLng place, v1::Point& point) {
  point.set_latitude(std::round(place.latitude * 1e6) / 1e6);
  point.set_longitude(std::round(place.longitude * 1e6) / 1e6);
}

void Write(const Path& path, v1::Path& proto) {
  proto.mutable_points()->Reserve(path.size());
  for (const geo::LatLng place : path) Write(place, *proto.add_points());
}

void Write(const Region& region, v1::Region& proto) {
  proto.set_level(region.level);
  proto.set_area_km2(region.area_km2);
  for (const Ellipse& ellipse : region.parts) {
    v1::Ellipse& part = *proto.add_parts();
    Write(ellipse.center, *part.mutable_center());
    part.set_semi_major_km(ellipse.semi_major_km);
    part.set_semi_minor_km(ellipse.semi_minor_km);
    part.set_bearing_degrees(ellipse.bearing_degrees);
  }
}

google::protobuf::Timestamp EndOfDay(const v1::ForecastRouteResponse& response, int day) {
  return rpc::ToProto(rpc::ToTime(response.origin().time()) + absl::Hours(24) * day);
}

}  // namespace

void WritePaths(const Paths& paths, int shown_count, const Summary& summary,
                v1::ForecastRouteResponse& response) {
  for (int i = 0; i < shown_count; ++i) Write(paths[i], *response.add_samples());
  Write(summary.median, *response.mutable_median());
  for (const PerLevel<Region>& regions : summary.regions) {
    v1::ForecastDay& day = *response.add_days();
    *day.mutable_time() = EndOfDay(response, response.days_size());
    for (const Region& region : regions) Write(region, *day.add_regions());
  }
}

void WriteArrival(const Arrival& arrival, int path_count, v1::ForecastRouteResponse& response) {
  v1::Arrival& proto = *response.mutable_arrival();
  proto.set_probability(arrival.probability);
  proto.set_path_count(path_count);
  if (!arrival.days) return;
  *proto.mutable_early_time() = EndOfDay(response, arrival.days->early);
  *proto.mutable_median_time() = EndOfDay(response, arrival.days->median);
  *proto.mutable_late_time() = EndOfDay(response, arrival.days->late);
}

v1::RouteSkill ToProto(const Skill& skill) {
  v1::RouteSkill proto;
  for (const Score& score : skill.scores) {
    v1::RouteScore& entry = *proto.add_scores();
    entry.set_method(score.method);
    entry.set_horizon_days(score.horizon_days);
    entry.set_energy_km(score.energy_km);
    entry.set_median_path_error_km(score.median_path_error_km);
    entry.set_forecast_count(score.forecast_count);
  }
  for (const Coverage& coverage : skill.coverage) {
    for (size_t level = 0; level < kRegionLevels.size(); ++level) {
      v1::RegionCoverage& entry = *proto.add_coverage();
      entry.set_horizon_days(coverage.horizon_days);
      entry.set_level(kRegionLevels[level]);
      entry.set_inside_share(coverage.inside[level]);
      entry.set_forecast_count(coverage.forecast_count);
    }
  }
  proto.set_training_animal_count(skill.training_animal_count);
  proto.set_held_out_animal_count(skill.held_out_animal_count);
  proto.set_note(skill.note);
  return proto;
}

}  // namespace misa::route

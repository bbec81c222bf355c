#include "cli/geojson.h"

#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

#include "common/console/format.h"
#include "common/console/habitat_report.h"
#include "common/console/skill_report.h"
#include "common/geo/map_shapes.h"
#include "common/rpc/convert.h"
#include "common/rpc/study_seasons.h"

namespace misa::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kEllipseVertexCount = 48;

geo::LatLng PlaceOf(const auto& proto) { return {proto.latitude(), proto.longitude()}; }

Json Position(geo::LatLng place) {
  return {std::round(place.longitude * 1e6) / 1e6, std::round(place.latitude * 1e6) / 1e6};
}

Json Positions(const geo::Line& line) {
  Json positions = Json::array();
  for (const geo::LatLng place : line) positions.push_back(Position(place));
  return positions;
}

Json PointGeometry(geo::LatLng place) {
  return {{"type", "Point"}, {"coordinates", Position(place)}};
}

Json LineGeometry(const geo::Line& line) {
  Json parts = Json::array();
  for (const geo::Line& part : geo::CutLineAtDateLine(line)) parts.push_back(Positions(part));
  return {{"type", "MultiLineString"}, {"coordinates", parts}};
}

Json PathGeometry(const v1::Fix& origin, const v1::Path& path) {
  geo::Line line = {PlaceOf(origin)};
  for (const v1::Point& point : path.points()) line.push_back(PlaceOf(point));
  return LineGeometry(line);
}

Json EllipseGeometry(const v1::Ellipse& ellipse) {
  const geo::Line ring =
      geo::EllipseOutline(PlaceOf(ellipse.center()), ellipse.semi_major_km(),
                          ellipse.semi_minor_km(), ellipse.bearing_degrees(), kEllipseVertexCount);
  Json parts = Json::array();
  for (const geo::Line& part : geo::CutRingAtDateLine(ring)) {
    parts.push_back(Json::array({Positions(part)}));
  }
  return {{"type", "MultiPolygon"}, {"coordinates", parts}};
}

void AddFeatures(const v1::ForecastRouteResponse& forecast, Json& features) {
  const auto add = [&](std::string_view kind, Json geometry, const Json& details) {
    Json properties = {{"kind", kind},
                       {"animal", forecast.animal()},
                       {"simulated", forecast.simulated()},
                       {"method", forecast.model().method()}};
    properties.update(details);
    features.push_back({{"type", "Feature"}, {"properties", properties}, {"geometry", geometry}});
  };
  for (int day = forecast.days_size(); day >= 1; --day) {  // The largest first, to lie underneath.
    const v1::ForecastDay& entry = forecast.days(day - 1);
    for (auto region = entry.regions().rbegin(); region != entry.regions().rend(); ++region) {
      for (const v1::Ellipse& part : region->parts()) {
        add("region", EllipseGeometry(part),
            {{"day", day}, {"time", console::Instant(entry.time())}, {"level", region->level()}});
      }
    }
  }
  for (int i = 0; i < forecast.samples_size(); ++i) {
    add("sample", PathGeometry(forecast.origin(), forecast.samples(i)), {{"sample", i + 1}});
  }
  add("median", PathGeometry(forecast.origin(), forecast.median()), Json::object());
  for (int day = 1; day <= forecast.median().habitat_size(); ++day) {
    const v1::HabitatScore& score = forecast.median().habitat(day - 1);
    add("habitat", PointGeometry(PlaceOf(forecast.median().points(day - 1))),
        {{"day", day},
         {"suitability", score.has_suitability() ? Json(score.suitability()) : Json()},
         {"outside_training_range", score.outside_training_range()},
         {"main_reasons", console::MainReasons(score.reasons())}});
  }
  Json details = {
      {"time", console::Instant(forecast.origin().time())},
      {"skill", console::SkillSummary(forecast.model().route_skill(), forecast.model().method(),
                                      forecast.days_size())}};
  if (forecast.has_arrival()) details["arrival_probability"] = forecast.arrival().probability();
  add("origin", PointGeometry(PlaceOf(forecast.origin())), details);
}

void AddFeatures(const v1::Season& proto, Json& features) {
  const auto add = [&](std::string_view kind, const auto& period, double distance_km,
                       Json geometry) {
    const Json properties = {{"animal", proto.animal()},
                             {"kind", kind},
                             {"start_time", console::Instant(rpc::ToProto(period.start))},
                             {"end_time", console::Instant(rpc::ToProto(period.end))},
                             {"duration_days", absl::ToDoubleHours(period.end - period.start) / 24},
                             {"distance_km", distance_km}};
    features.push_back({{"type", "Feature"}, {"properties", properties}, {"geometry", geometry}});
  };
  const Season season = rpc::ToSeason(proto);
  geo::Line line = {season.origin};
  for (const Stopover& stopover : season.stopovers) line.push_back(stopover.place);
  line.push_back(season.destination);
  add(NameOf(season.kind), season, season.distance_km(),
      season.origin == season.destination ? PointGeometry(season.origin) : LineGeometry(line));
  for (const Stopover& stop : season.stopovers) add("stopover", stop, 0, PointGeometry(stop.place));
}

void AddFeature(const v1::Journey& journey, double similarity, Json& features) {
  const Json properties = {{"rank", features.size()},
                           {"animal", journey.season().animal()},
                           {"similarity", similarity},
                           {"start_time", console::Instant(journey.season().start_time())},
                           {"end_time", console::Instant(journey.season().end_time())},
                           {"summary", journey.summary()},
                           {"ending", journey.ending().summary()}};
  geo::Line line;
  for (const v1::Fix& fix : journey.path()) line.push_back(PlaceOf(fix));
  features.push_back(
      {{"type", "Feature"}, {"properties", properties}, {"geometry", LineGeometry(line)}});
}

std::string Collection(Json features) {
  return Json{{"type", "FeatureCollection"}, {"features", std::move(features)}}.dump();
}

// The only element of an array.
const Json& Only(const Json& array, std::string_view what) {
  if (array.size() != 1) throw std::length_error(absl::StrCat("it has ", array.size(), " ", what));
  return array.at(0);
}

const Json& RingOf(const Json& object) {
  const Json& feature =
      object.contains("features") ? Only(object.at("features"), "features") : object;
  const Json& geometry = feature.contains("geometry") ? feature.at("geometry") : feature;
  const Json& coordinates = geometry.at("coordinates");
  if (geometry.at("type") == "MultiPolygon") return Only(Only(coordinates, "polygons"), "rings");
  if (geometry.at("type") == "Polygon") return Only(coordinates, "rings");
  throw std::domain_error("it is a " + geometry.at("type").dump());
}

}  // namespace

std::string ToGeoJson(absl::Span<const v1::ForecastRouteResponse> forecasts) {
  Json features = Json::array();
  for (const v1::ForecastRouteResponse& forecast : forecasts) AddFeatures(forecast, features);
  return Collection(std::move(features));
}

std::string ToGeoJson(const v1::ListSeasonsResponse& seasons) {
  Json features = Json::array();
  for (const v1::Season& season : seasons.seasons()) AddFeatures(season, features);
  return Collection(std::move(features));
}

std::string ToGeoJson(const v1::FindSimilarJourneysResponse& similar) {
  Json features = Json::array();
  AddFeature(similar.journey(), 1, features);
  for (const v1::SimilarJourney& match : similar.matches()) {
    AddFeature(match.journey(), match.similarity(), features);
  }
  return Collection(std::move(features));
}

std::string ToGeoJson(const v1::ListStopoverSitesResponse& sites) {
  Json features = Json::array();
  for (const v1::StopoverSite& site : sites.sites()) {
    const Json properties = {
        {"rank", site.rank()},
        {"animal_count", site.animal_count()},
        {"stopover_count", site.stopover_count()},
        {"animal_days", site.animal_days()},
        {"months", absl::StrJoin(site.months(), " ")},
        {"use", site.use()},
        {"suitability", site.has_suitability() ? Json(site.suitability()) : Json()},
        {"priority", site.priority()},
        {"outside_training_range", site.outside_training_range()},
        {"main_reasons", console::MainReasons(site.reasons())},
        {"simulated", sites.basis().simulated()}};
    features.push_back({{"type", "Feature"},
                        {"properties", properties},
                        {"geometry", PointGeometry(PlaceOf(site.center()))}});
  }
  return Collection(std::move(features));
}

absl::StatusOr<v1::Area> ReadGeoJsonArea(std::string_view json) {
  try {
    const Json object = Json::parse(json);
    v1::Area area;
    for (const Json& position : RingOf(object)) {
      *area.mutable_polygon()->add_vertices() =
          rpc::ToProto(geo::LatLng{position.at(1).get<double>(), position.at(0).get<double>()});
    }
    return area;
  } catch (const std::exception& error) {
    return InvalidArgument("INVALID_AREA", absl::StrCat("The area must be GeoJSON with one polygon "
                                                        "and no holes, but: ",
                                                        error.what(), "."));
  }
}

}  // namespace misa::cli

// Forecasts, seasons, journeys, sites and areas as GeoJSON (RFC 7946).

#ifndef MISA_CLI_GEOJSON_H_
#define MISA_CLI_GEOJSON_H_

#include <string>
#include <string_view>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "misa/v1/journeys.pb.h"
#include "misa/v1/route.pb.h"
#include "misa/v1/seasons.pb.h"
#include "misa/v1/suitability.pb.h"

namespace misa::cli {

// A FeatureCollection. Each feature's `kind` is "origin", "median", "sample", "region" or
// "habitat", and a region has a feature for each of its ellipses. Lines and polygons are cut at the
// date line.
std::string ToGeoJson(absl::Span<const v1::ForecastRouteResponse> forecasts);

// A FeatureCollection. A residence and a stopover are points, and any other season is a line from
// its origin through its stopovers to its destination.
std::string ToGeoJson(const v1::ListSeasonsResponse& seasons);

// A FeatureCollection of the journeys' paths. The one that was asked about has the `rank` 0.
std::string ToGeoJson(const v1::FindSimilarJourneysResponse& similar);

// A FeatureCollection with a point for each site.
std::string ToGeoJson(const v1::ListStopoverSitesResponse& sites);

// Reads one polygon with no holes: bare, as a Feature, or as a collection's only feature.
absl::StatusOr<v1::Area> ReadGeoJsonArea(std::string_view json);

}  // namespace misa::cli

#endif  // MISA_CLI_GEOJSON_H_

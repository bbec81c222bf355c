#include "services/habitat/handlers/requests.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

#include "common/rpc/convert.h"

namespace misa::habitat {
namespace {

constexpr int kMostPoints = 100'000;
constexpr int kMostPointsWithReasons = 10'000;
constexpr int kMapDay = 15;

// False for NaN.
bool IsWithin(double value, double least, double greatest) {
  return least <= value && value <= greatest;
}

absl::StatusOr<Bounds> ReadBounds(const v1::MapBounds& proto) {
  if (!proto.has_west() || !proto.has_south() || !proto.has_east() || !proto.has_north()) {
    return InvalidArgument("INVALID_BOUNDS", "bounds needs all of west, south, east and north.");
  }
  Bounds bounds{proto.west(), proto.south(), proto.east(), proto.north()};
  if (bounds.east < bounds.west) bounds.east += 360;
  if (IsWithin(bounds.west, -180, 180) && bounds.west < bounds.east &&
      bounds.east <= bounds.west + 360 && -90 <= bounds.south && bounds.south < bounds.north &&
      bounds.north <= 90) {
    return bounds;
  }
  return InvalidArgument(
      "INVALID_BOUNDS",
      "bounds must have west from -180 to 180, another east at most 360 from it, "
      "and south below north, both from -90 to 90.");
}

}  // namespace

absl::StatusOr<std::vector<Fix>> ReadPoints(const v1::ScorePointsRequest& request) {
  if (request.points().empty()) return InvalidArgument("NO_POINTS", "points is empty.");
  if (request.points_size() > (request.omit_reasons() ? kMostPoints : kMostPointsWithReasons)) {
    return InvalidArgument(
        "TOO_MANY_POINTS",
        absl::StrCat("points has ", request.points_size(), ", but may have ",
                     kMostPointsWithReasons, ", or ", kMostPoints, " with omit_reasons."));
  }
  return rpc::ReadFixes(request.points(), "points");
}

absl::StatusOr<v1::ReadTracksRequest> ToTrackRequest(const v1::ScoreTrackRequest& request) {
  if (request.animal().empty()) return InvalidArgument("ANIMAL_REQUIRED", "animal is empty.");
  v1::ReadTracksRequest track;
  track.set_study(request.study());
  track.add_animals(request.animal());
  if (!request.every_fix()) track.set_slot_seconds(absl::ToInt64Seconds(absl::Hours(24)));
  if (request.has_end_time()) *track.mutable_end_time() = request.end_time();
  if (request.has_start_time()) *track.mutable_start_time() = request.start_time();
  if (!request.page_token().empty()) {
    ABSL_ASSIGN_OR_RETURN(const int64_t start_ms, ReadPageNumber(request.page_token()));
    *track.mutable_start_time() = rpc::ToProto(absl::FromUnixMillis(start_ms));
  }
  return track;
}

absl::StatusOr<MapGrid> ReadGrid(const v1::DrawMapRequest& request, const Bounds& usual) {
  if (request.cell_degrees() != 0 && !IsWithin(request.cell_degrees(), 1e-5, 10)) {
    return InvalidArgument("INVALID_CELL_SIZE", "cell_degrees must be from 0.00001 to 10.");
  }
  if (!request.has_bounds()) return MapGrid::Cover(usual, request.cell_degrees());
  ABSL_ASSIGN_OR_RETURN(const Bounds bounds, ReadBounds(request.bounds()));
  return MapGrid::Cover(bounds, request.cell_degrees());
}

absl::StatusOr<absl::Time> ReadMapTime(const v1::DrawMapRequest& request, const v1::Model& model) {
  if (!IsWithin(request.month(), 1, 12)) {
    return InvalidArgument("INVALID_MONTH", "month must be from 1 to 12.");
  }
  if (!IsWithin(request.year(), 0, 9999)) {
    return InvalidArgument("INVALID_YEAR", "year must be from 1 to 9999.");
  }
  const absl::TimeZone utc = absl::UTCTimeZone();
  const absl::CivilMonth last = absl::ToCivilMonth(rpc::ToTime(model.last_fix_time()), utc);
  const int64_t usual_year = last.year() - (request.month() > last.month() ? 1 : 0);
  return absl::FromCivil(absl::CivilHour(request.year() != 0 ? request.year() : usual_year,
                                         request.month(), kMapDay, 12),
                         utc);
}

absl::StatusOr<double> ReadSiteRadiusKm(const v1::ListStopoverSitesRequest& request,
                                        const v1::Study& study) {
  if (!IsWithin(request.radius_km(), 0, 1000)) {
    return InvalidArgument("INVALID_RADIUS", "radius_km must be above 0, and at most 1,000.");
  }
  return request.radius_km() > 0 ? request.radius_km() : 2 * study.season_scales().range_km();
}

absl::StatusOr<int64_t> ReadPageNumber(std::string_view token) {
  int64_t number = 0;
  if (token.empty() || absl::SimpleAtoi(token, &number)) return number;
  return rpc::InvalidPageToken();
}

}  // namespace misa::habitat

#include "services/memory/journeys/messages.h"

#include <algorithm>
#include <cmath>

#include "absl/time/civil_time.h"

#include "common/rpc/convert.h"
#include "common/rpc/study_seasons.h"
#include "services/memory/journeys/wording.h"

namespace misa::memory {
namespace {

// A track whose last fix is no older than this is taken to go on.
constexpr absl::Duration kLongestSilence = absl::Hours(24 * 14);

constexpr double kPoorSimilarity = 0.3;

v1::Fix ToFix(const Waypoint& waypoint) {
  return rpc::ToProto(Fix{waypoint.time, geo::ToLatLng(waypoint.place)});
}

// In whole days on the calendar, so that it agrees with the two dates as a reader sees them.
int ShiftDays(absl::Time time, absl::Time other) {
  const absl::CivilDay day = absl::ToCivilDay(time, absl::UTCTimeZone());
  const absl::CivilDay other_day = absl::ToCivilDay(other, absl::UTCTimeZone());
  const auto shift = [&](int years) {
    return absl::CivilDay(other_day.year() + years, day.month(), day.day()) - other_day;
  };
  return std::ranges::min({shift(-1), shift(0), shift(1)}, {},
                          [](int64_t days) { return std::abs(days); });
}

absl::Duration Overlap(const Stopover& stopover, absl::Time start, absl::Time end) {
  return std::min(stopover.end, end) - std::max(stopover.start, start);
}

v1::JourneyPart DescribePart(const Profile& part, const Season& season) {
  v1::JourneyPart proto;
  *proto.mutable_start() = ToFix(part.start());
  *proto.mutable_end() = ToFix(part.end());
  proto.set_duration_days(part.days());
  proto.set_distance_km(part.distance_km());
  proto.set_pace_km_per_day(part.pace_km_per_day());
  for (const Stopover& stopover : season.stopovers) {
    const absl::Duration within = Overlap(stopover, part.start().time, part.end().time);
    if (within <= absl::ZeroDuration()) continue;
    proto.set_stopover_count(proto.stopover_count() + 1);
    proto.set_stopover_days(proto.stopover_days() + DaysOf(within));
  }
  return proto;
}

v1::JourneyEnding DescribeEnding(JourneyOf of, const Presentation& presentation) {
  const Journey& journey = of.journey();
  const bool goes_on =
      journey.ends_track && presentation.present - journey.stay_end <= kLongestSilence;
  v1::JourneyEnding ending;
  ending.set_stay_days(DaysOf(journey.stay_end - journey.path.back().time));
  if (journey.resume_time) *ending.mutable_resume_time() = rpc::ToProto(*journey.resume_time);
  if (journey.season.open_end) {
    ending.set_outcome(goes_on ? v1::JourneyEnding::OUTCOME_UNDER_WAY
                               : v1::JourneyEnding::OUTCOME_FIXES_END);
    if (journey.resume_time) ending.set_outcome(v1::JourneyEnding::OUTCOME_GAP);
  } else {
    ending.set_outcome(v1::JourneyEnding::OUTCOME_ARRIVED);
    ending.set_sequel(goes_on ? v1::JourneyEnding::SEQUEL_STILL_THERE
                              : v1::JourneyEnding::SEQUEL_FIXES_END);
    if (journey.left_again) ending.set_sequel(v1::JourneyEnding::SEQUEL_LEFT);
    if (journey.resume_time) ending.set_sequel(v1::JourneyEnding::SEQUEL_GAP);
  }
  const auto end_type = presentation.deployment_end_types.find(of.traveller->id);
  if (journey.ends_track && end_type != presentation.deployment_end_types.end()) {
    ending.set_deployment_end_type(end_type->second);
  }
  return ending;
}

void AddSharedStopovers(const Season& asked, const Season& other, double within_km,
                        v1::SimilarJourney& match) {
  for (int i = 0; i < other.stopovers.size(); ++i) {
    const auto is_near = [&](const Stopover& stopover) {
      return geo::DistanceKm(stopover.place, other.stopovers[i].place) <= within_km;
    };
    if (std::ranges::any_of(asked.stopovers, is_near)) {
      *match.add_shared_stopovers() = match.journey().season().stopovers(i);
    }
  }
}

}  // namespace

v1::Journey Describe(JourneyOf journey, const Presentation& presentation) {
  v1::Journey proto;
  *proto.mutable_season() = rpc::ToProto(journey.journey().season);
  proto.mutable_season()->set_animal(journey.traveller->id);
  proto.mutable_season()->set_animal_uid(journey.traveller->uid);
  *proto.mutable_ending() = DescribeEnding(journey, presentation);
  if (presentation.include_paths) {
    for (const Waypoint& waypoint : journey.journey().path) *proto.add_path() = ToFix(waypoint);
  }
  AddWords(proto);
  return proto;
}

v1::SimilarJourney Describe(JourneyOf asked, const Yardstick& yardstick, const Match& match,
                            const Presentation& presentation) {
  const Likeness& likeness = match.likeness;
  const Journey& other = match.other.journey();
  const Profile& own = likeness.asked_part;
  const Profile& part = likeness.part;
  v1::SimilarJourney proto;
  *proto.mutable_journey() = Describe(match.other, presentation);
  proto.set_same_animal(match.other.traveller == asked.traveller);
  proto.set_similarity(likeness.overall);
  proto.set_poor(likeness.overall < kPoorSimilarity);
  proto.set_coverage(likeness.coverage);
  proto.set_route_likeness(likeness.route);
  proto.set_timing_likeness(likeness.timing);
  proto.set_pace_likeness(likeness.pace);
  *proto.mutable_compared() = DescribePart(part, other.season);
  *proto.mutable_asked() = DescribePart(own, asked.journey().season);
  proto.set_route_gap_km(likeness.route_gap_km);
  proto.set_timing_gap_days(likeness.timing_gap_days);
  proto.set_start_shift_days(ShiftDays(part.start().time, own.start().time));
  proto.set_end_shift_days(ShiftDays(part.end().time, own.end().time));
  proto.set_start_gap_km(geo::DistanceKm(part.start().place, own.start().place));
  proto.set_end_gap_km(geo::DistanceKm(part.end().place, own.end().place));
  AddSharedStopovers(asked.journey().season, other.season, 2 * yardstick.range_km(), proto);
  if (part.end().time < other.path.back().time) {
    *proto.mutable_remainder() =
        DescribePart(Profile({part.end(), other.path.back()}), other.season);
  }
  AddWords(rpc::ToProto(asked.journey().season), {yardstick.range_km(), yardstick.route_scale_km()},
           proto);
  return proto;
}

}  // namespace misa::memory

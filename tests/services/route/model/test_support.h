// Simulated studies and small helpers that the route model's tests share.

#ifndef MISA_TESTS_SERVICES_ROUTE_MODEL_TEST_SUPPORT_H_
#define MISA_TESTS_SERVICES_ROUTE_MODEL_TEST_SUPPORT_H_

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/time.h"

#include "common/base/progress.h"
#include "common/geo/sphere.h"
#include "common/torch/runtime.h"
#include "common/track/track.h"
#include "services/route/model/forecaster.h"
#include "services/route/model/training.h"
#include "tests/support/status.h"

namespace misa::route {

inline constexpr absl::Time kStart = absl::FromUnixSeconds(1654041600);  // 2022-06-01.

// An animal that goes east at a steady speed.
inline Track Walker(std::string name, geo::LatLng start, double km_per_day, int day_count,
                    absl::Duration interval = absl::Hours(24)) {
  Track track{std::move(name)};
  const geo::LocalFrame frame(start);
  for (absl::Duration age; age <= absl::Hours(24) * day_count; age += interval) {
    const double east_km = km_per_day * absl::ToDoubleHours(age) / 24;
    track.fixes.push_back({kStart + age, geo::ToLatLng(frame.Unproject({east_km, 0}))});
  }
  return track;
}

// The fixes of the first `day_count` days after kStart.
inline std::vector<Fix> FirstDays(const Track& track, double day_count) {
  const absl::Time end = kStart + absl::Hours(24) * day_count;
  return {track.fixes.begin(), std::ranges::upper_bound(track.fixes, end, {}, &Fix::time)};
}

inline TrainedForecaster TrainOrDie(const std::vector<Track>& tracks,
                                    const TrainingOptions& options) {
  UseOneTorchThread();
  return testing::Must(TrainForecaster(tracks, options, IgnoreProgress));
}

inline Paths SampleOrDie(const Forecaster& forecaster, const Query& query) {
  return testing::Must(forecaster.Sample({query})).front();
}

}  // namespace misa::route

#endif  // MISA_TESTS_SERVICES_ROUTE_MODEL_TEST_SUPPORT_H_

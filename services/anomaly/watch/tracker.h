#ifndef MISA_SERVICES_ANOMALY_WATCH_TRACKER_H_
#define MISA_SERVICES_ANOMALY_WATCH_TRACKER_H_

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/rpc/study_areas.h"
#include "common/rpc/study_tracks.h"
#include "misa/v1/field_pack.pb.h"
#include "services/anomaly/model/monitor.h"
#include "services/anomaly/watch/jumps.h"

namespace misa::anomaly {

using Areas = std::shared_ptr<const std::vector<rpc::StudyArea>>;

// Follows one animal's fixes, and finds its anomalies and its entries into areas. The same fixes
// give the same episodes, wherever it is saved and resumed in between. Not thread-safe.
class Tracker {
 public:
  // An empty `state` begins the history of the animal `uid`. Null `areas` are none.
  static absl::StatusOr<Tracker> Resume(const Detector& detector, Areas areas, std::string_view uid,
                                        const v1::AnimalState& state);

  // Takes the fix at `index`, and the jumps before it. Ignores a fix that is not later than the
  // last.
  void Observe(const rpc::AnimalTrack& animal, size_t index);
  void ObserveAll(const rpc::AnimalTrack& animal);

  // Those that have ended since Resume(), and the open ones, by detect time. It allows for the
  // jumps that `animal` has after the last fix, which are not part of the state.
  std::vector<v1::Anomaly> Episodes(const rpc::AnimalTrack& animal) const;

  // The episode that begins if no fix comes before its detect time.
  std::optional<v1::Anomaly> Silence() const;

  v1::AnimalState Save() const;

 private:
  Tracker(Monitor monitor, Areas areas) : monitor_(std::move(monitor)), areas_(std::move(areas)) {}

  // Those after the last fix and before `end`.
  void CountJumps(const rpc::AnimalTrack& animal, absl::Time end, JumpRun& run) const;
  void FollowArea(const rpc::StudyArea& area, const Fix& fix, geo::Vector place);

  Monitor monitor_;
  Areas areas_;
  std::map<std::string, v1::AnimalState::Visit> visits_;  // By the area's name.
  std::deque<std::pair<Fix, TagReadings>> recent_;
  JumpRun jump_run_;
  std::vector<v1::Anomaly> ended_;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_WATCH_TRACKER_H_

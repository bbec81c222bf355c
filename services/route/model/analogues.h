// Finds the days on which animals were in a situation like the present one.

#ifndef MISA_SERVICES_ROUTE_MODEL_ANALOGUES_H_
#define MISA_SERVICES_ROUTE_MODEL_ANALOGUES_H_

#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/geo/sphere.h"
#include "services/route/model/days.h"
#include "services/route/model/library.h"
#include "services/route/model/timeline.h"

namespace misa::route {

// One way to look for analogues: where, how many, and how much each kind of difference counts.
struct Search {
  enum class Among { kOthers, kOwnPast };

  Among among = Among::kOthers;
  int count = 0;
  float place = 0;
  float season = 0;
  float movement = 0;  // Speed and direction.
  float speed = 0;
};

struct Analogue {
  static constexpr int kSelf = -1;

  const Day* day = nullptr;
  int animal = kSelf;  // An index into the library.
  int search = 0;      // Which search found it.
  float mismatch = 0;  // By that search's weights.
};

// The analogues of one moment, each with a continuation of any length. The library must outlive it.
class AnalogueSet {
 public:
  // Looks for days like the end of `history`. The stored track of the animal itself, as
  // Library::Identify() finds it, is left out: its past is in `history`, and its future is secret.
  AnalogueSet(const Library& library, std::string_view animal, Timeline history,
              absl::Span<const Search> searches);

  // Analogues point into the set, so it can be moved but not copied.
  AnalogueSet(AnalogueSet&&) = default;
  AnalogueSet& operator=(AnalogueSet&&) = default;

  const Day& now() const { return now_; }

  // Fewer than were asked for if there are no more; possibly none.
  absl::Span<const Analogue> analogues() const { return analogues_; }

  // How far analogue `index` had come `days` later. Where its track ends, the steps of another
  // analogue carry it on.
  Displacement Follow(int index, int days) const;

 private:
  // Where a continuation goes on when its own track has ended.
  struct Link {
    int next = 0;      // The analogue that takes over,
    int next_day = 0;  // from this day of its own continuation.
    Displacement shift;
  };

  Displacement Recorded(int index, int days) const;
  Link FindLink(int index) const;

  Day now_;
  std::vector<Day> own_days_;
  std::vector<Analogue> analogues_;
  std::vector<geo::LocalFrame> frames_;  // One for each analogue.
  std::vector<Link> links_;              // Likewise.
};

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_ANALOGUES_H_

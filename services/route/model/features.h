// What the network sees of one moment.

#ifndef MISA_SERVICES_ROUTE_MODEL_FEATURES_H_
#define MISA_SERVICES_ROUTE_MODEL_FEATURES_H_

#include <array>

#include "services/route/model/analogues.h"
#include "services/route/model/days.h"
#include "services/route/model/timeline.h"

namespace misa::route {

// The days ahead at which the network places a path, and at which forecasts are scored.
inline constexpr std::array kKnotDays = {1, 3, 7, 14, 30, 60};
inline constexpr int kKnotCount = kKnotDays.size();

template <typename T>
using PerKnot = std::array<T, kKnotCount>;

// The analogues that the network chooses among: others at this place and date, others that moved
// like this anywhere, and the animal itself, lately and in earlier years.
inline constexpr std::array kNetworkSearches = {
    Search{.count = 64, .place = 1, .season = 1, .movement = 0.3},
    Search{.count = 32, .place = 0.3, .season = 0.15, .movement = 1},
    Search{.among = Search::Among::kOwnPast, .count = 32, .place = 1, .season = 1, .movement = 0.3},
};
inline constexpr int kAnalogueCount =
    kNetworkSearches[0].count + kNetworkSearches[1].count + kNetworkSearches[2].count;

// Plain arrays of floats, which Torch reads in place. Displacements are (east, north), in units of
// Scales::step_km. Analogues come last, so that arithmetic runs along them.
struct Features {
  static constexpr int kPastDayCount = 21;
  static constexpr int kPastWidth = 5;
  static constexpr int kPresentWidth = 16;
  static constexpr int kTraitCount = 34;
  static constexpr int kHeadingCount = 8;

  using PerAnalogue = std::array<float, kAnalogueCount>;

  // The daily steps up to now, for the LSTM.
  std::array<std::array<float, kPastWidth>, kPastDayCount> past = {};
  // The last hours, and the time of day and year.
  std::array<float, kPresentWidth> present = {};
  // Displacements along which a path may be moved, such as the last step and the way home.
  std::array<std::array<float, 2>, kHeadingCount> headings = {};

  // 1 for an analogue, and 0 for the padding after the last one.
  PerAnalogue exists = {};
  // How each analogue compares with the present, and what it did next.
  std::array<PerAnalogue, kTraitCount> traits = {};
  // From the animal to where each analogue started.
  std::array<PerAnalogue, 2> gaps = {};
  // Each analogue's displacement at each knot.
  std::array<PerKnot<PerAnalogue>, 2> futures = {};
};

// `set` must come from `history` and kNetworkSearches.
Features ExtractFeatures(Timeline history, const AnalogueSet& set, const Scales& scales);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_FEATURES_H_

// A made-up world in central Asia, where all is land, and animals that like its green patches.

#ifndef MISA_TESTS_SERVICES_HABITAT_MODEL_TEST_SUPPORT_H_
#define MISA_TESTS_SERVICES_HABITAT_MODEL_TEST_SUPPORT_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "common/track/track.h"
#include "services/habitat/layers/layer.h"

namespace misa::habitat {

class FormulaLayer final : public Layer {
 public:
  using Formula = std::function<float(const Fix&)>;

  FormulaLayer(LayerInfo info, Formula formula)
      : info_(std::move(info)), formula_(std::move(formula)) {}

  const LayerInfo& info() const override { return info_; }

  absl::StatusOr<std::vector<float>> Sample(absl::Span<const Fix> fixes,
                                            Interpolation /*interpolation*/) const override {
    std::vector<float> values(fixes.size());
    std::ranges::transform(fixes, values.begin(), formula_);
    return values;
  }

 private:
  const LayerInfo info_;
  const Formula formula_;
};

inline LayerHandle MakeLayer(const std::string& name, FormulaLayer::Formula formula,
                             bool categorical = false, double cell_km = 1) {
  return std::make_shared<FormulaLayer>(
      LayerInfo{.id = name, .name = name, .categorical = categorical, .cell_km = cell_km},
      std::move(formula));
}

// From -1 to 1, in patches about a degree wide.
inline float Greenness(const Fix& fix) {
  return std::sin(3 * fix.place.latitude) * std::sin(3 * fix.place.longitude);
}

// Nothing to do with the animals.
inline float Noise(const Fix& fix) {
  return std::sin(7.7 * fix.place.latitude + 11.3 * fix.place.longitude);
}

inline absl::Time Day(double day) {
  return absl::FromCivil(absl::CivilDay(2020, 1, 1), absl::UTCTimeZone()) + day * absl::Hours(24);
}

// Each day an animal is anywhere from 38 to 50 north and 80 to 100 east that `likes` accepts.
inline std::vector<Track> Wanderers(int animal_count, int day_count,
                                    const std::function<bool(const Fix&)>& likes) {
  std::mt19937_64 random(animal_count);
  std::uniform_real_distribution<double> share;
  std::vector<Track> tracks(animal_count);
  for (Track& track : tracks) {
    while (std::ssize(track.fixes) < day_count) {
      const Fix fix{Day(track.fixes.size()), {38 + 12 * share(random), 80 + 20 * share(random)}};
      if (likes(fix)) track.fixes.push_back(fix);
    }
  }
  return tracks;
}

inline bool LikesGreen(const Fix& fix) { return Greenness(fix) > 0.4; }
inline bool LikesAll(const Fix& /*fix*/) { return true; }

}  // namespace misa::habitat

#endif  // MISA_TESTS_SERVICES_HABITAT_MODEL_TEST_SUPPORT_H_

// Where a population's animals were, and when, and where they sat still and later moved on.

#ifndef MISA_SERVICES_ANOMALY_MODEL_ATLAS_H_
#define MISA_SERVICES_ANOMALY_MODEL_ATLAS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "services/anomaly/model/trail.h"

namespace misa::anomaly {

// A day or more in one spot, which the animal then left: a nest, a moult, a den, a storm.
struct Rest {
  // Whether it can excuse `other`, if near enough. A nest excuses no stop in a strange place.
  bool IsLike(const Rest& other) const {
    return is_loose == other.is_loose && (!at_haunt || other.at_haunt);
  }

  // Whether it took place within `radius_km` of `where`, and within `slack_days` of that date.
  bool IsNear(Point where, double radius_km, int day, int slack_days) const;

  friend void Transfer(auto& archive, Rest& rest) {
    archive(rest.place, rest.first_day, rest.hours, rest.is_loose, rest.at_haunt);
  }

  Point place;
  int32_t first_day = 0;
  float hours = 0;
  bool is_loose = false;  // Within the wider of the two radii.
  bool at_haunt = false;  // A spot that it had used before, such as a nest or a roost.
};

// Immutable. Each question leaves out the animal `self`, which is an index or kStranger.
class Atlas {
 public:
  static constexpr int kStranger = -1;

  struct Animal {
    friend void Transfer(auto& archive, Animal& animal) {
      archive(animal.name, animal.first_fix, animal.trail, animal.rests);
    }

    std::string name;
    Fix first_fix;
    Trail trail;
    std::vector<Rest> rests;
  };

  Atlas() = default;
  Atlas(std::vector<Animal> animals, double site_km);

  const std::vector<Animal>& animals() const { return animals_; }

  // Places within this are one site. It grows with how far the population ranges.
  double site_km() const { return site_km_; }

  // The memory of what it works out from the animals.
  size_t index_bytes() const { return landmarks_.capacity() * sizeof(Landmark); }

  int Find(std::string_view name) const;
  int FindByFirstFix(const Fix& fix) const;

  // To the nearest place where another animal has been, give or take a quarter of a site.
  double DistanceKm(Point place, int self) const;

  // How many other animals were followed on this date in any year, within `radius_km` of `place`.
  int CountPresent(Point place, double radius_km, int day, int self) const;

  // The longest rest that others took around here at this time of year, if such rests are usual
  // here, and otherwise 0. `like` gives the place, the day and the sort of rest.
  double UsualRestHours(const Rest& like, int self) const;

 private:
  // One for each cell of a grid that any trail crosses.
  struct Landmark {
    Point place;
    int only_animal = kStranger;  // kStranger where there were several.
  };

  std::vector<Animal> animals_;
  double site_km_ = 25;
  std::vector<Landmark> landmarks_;
};

// The days of `trail`, give or take `slack_days`, that fall on the date of `day` in any year.
std::vector<int64_t> Anniversaries(const Trail& trail, int day, int slack_days);

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_ATLAS_H_

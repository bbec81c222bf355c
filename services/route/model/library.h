#ifndef MISA_SERVICES_ROUTE_MODEL_LIBRARY_H_
#define MISA_SERVICES_ROUTE_MODEL_LIBRARY_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/track/track.h"
#include "services/route/model/days.h"
#include "services/route/model/timeline.h"

namespace misa::route {

// The tracks that a model keeps, to look up what animals did in a like situation. Immutable.
class Library {
 public:
  struct Animal {
    std::string name;
    std::vector<Point> points;  // Not empty.
  };

  // The most that Select() keeps of one animal, and of all.
  static constexpr int kMaxDaysPerAnimal = 1500;
  static constexpr int kMaxDays = 100'000;

  // Thins the tracks, and drops those shorter than a day. It keeps the end of a very long track,
  // and of a very large study some animals at random. The result is in random order.
  static std::vector<Animal> Select(absl::Span<const Track> tracks, uint64_t seed);

  explicit Library(std::vector<Animal> animals);

  absl::Span<const Animal> animals() const { return animals_; }
  const Scales& scales() const { return scales_; }

  // An animal's days, described at about the same time of day as `day`. An animal that is about to
  // roost is a poor guide to one that is about to set out.
  absl::Span<const Day> DaysOf(int animal, double day) const;

  // The memory that it takes.
  int64_t CountBytes() const;

  // The animals that are called `name`, or on whose track `history` lies.
  std::vector<int> Identify(std::string_view name, Timeline history) const;

 private:
  static constexpr int kPhaseCount = 8;

  std::vector<Animal> animals_;
  Scales scales_;
  std::vector<std::array<std::vector<Day>, kPhaseCount>> days_;  // By animal and time of day.
};

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_LIBRARY_H_

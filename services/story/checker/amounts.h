// Quantities as people write them, and whether one is a fair way to give another.

#ifndef MISA_SERVICES_STORY_CHECKER_AMOUNTS_H_
#define MISA_SERVICES_STORY_CHECKER_AMOUNTS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "services/story/checker/words.h"

namespace misa::story::checker {

enum class Dimension { kCount, kLength, kTime, kSpeed, kShare, kDegrees };

struct Unit {
  Dimension dimension = Dimension::kCount;
  double size = 1;  // In km, days, km a day, per cent or degrees.

  bool operator==(const Unit&) const = default;
};

enum class Hedge {
  kNone,
  kAbout,
  kNearly,
  kAtLeast,  // Also "over", which in "over 12 days" may mean no more than "in".
  kMoreThan,
  kAtMost,
  kLessThan,
  kSeveral,  // "hundreds of km", "a few days": from 2 to 12 times the number.
};

struct Amount {
  double number = 0;
  Unit unit;
  Hedge hedge = Hedge::kNone;

  bool operator==(const Amount&) const = default;
};

// Reads "nearly 4,000 km", "a fortnight" or "three" at `position`, and moves past it. The low end
// of a range takes the unit of the high end.
std::optional<Amount> ReadAmount(std::span<const Word> words, size_t& position);

// A unit's name, such as "km/h". Anything unknown is a count.
Unit UnitNamed(std::string_view name);

// Whether `said` is true of `actual`: the same, or converted and rounded no further than its hedge
// admits.
bool IsFair(const Amount& said, const Amount& actual);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_AMOUNTS_H_

// Decides which memories a call may see and asks for.

#ifndef MISA_SERVICES_MEMORY_STORE_FILTER_H_
#define MISA_SERVICES_MEMORY_STORE_FILTER_H_

#include <cstdint>
#include <limits>
#include <string_view>

#include "absl/container/inlined_vector.h"

#include "common/geo/sphere.h"
#include "common/track/view.h"

namespace misa::v1 {
class Memory;
class MemoryFilter;
}  // namespace misa::v1

namespace misa::memory {

// What a memory or a filter is about. The defaults are everything.
struct Scope {
  bool HasPeriod() const;
  bool HasPlace() const;
  bool IsEverything() const;

  int64_t start_ms = std::numeric_limits<int64_t>::min();
  int64_t end_ms = std::numeric_limits<int64_t>::max();
  geo::Vector center;
  double radius_km = std::numeric_limits<double>::infinity();
  // The 64-bit hashes of its labels and its animal. They hold only within this process.
  absl::InlinedVector<uint64_t, 2> tags;
};

// All that a filter asks of a memory, small enough to keep for millions.
struct Traits {
  Traits() = default;
  explicit Traits(const v1::Memory& memory);

  Scope scope;
  int64_t known_ms = 0;
  bool published = false;
};

class Filter {
 public:
  Filter() : Filter(View()) {}

  // Admits all that the view shows.
  explicit Filter(const View& view);

  // `filter` is valid. `animal_uid`, which may be empty, takes the place of its animal.
  Filter(const View& view, const v1::MemoryFilter& filter, std::string_view animal_uid);

  bool Admits(const Traits& traits) const;
  bool AdmitsAll() const;

  // As Admits(), but a period or a place is met only by a memory that has one of its own.
  bool SinglesOut(const Traits& traits) const;

 private:
  Scope scope_;
  int64_t as_of_ms_;
  bool is_public_;
};

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_STORE_FILTER_H_

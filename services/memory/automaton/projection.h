// Turns vectors into frames, so that vectors at a small angle give similar frames.
//
// All of it is part of the stored format. It works in whole numbers, so every back end on every
// machine gives the same frame.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_PROJECTION_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_PROJECTION_H_

#include <memory>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/memory/automaton/rule.h"
#include "services/memory/automaton/squash.h"

namespace misa::automaton {

// Store this beside fingerprints. Those of different versions cannot be compared.
inline constexpr int kFingerprintVersion = 1;

inline constexpr int kMaxVectorLength = 4096;

// Refuses VECTOR_WRONG_SIZE (empty, or over kMaxVectorLength), VECTOR_NOT_FINITE and VECTOR_ZERO.
absl::Status CheckVector(absl::Span<const float> vector);

// Vectors of one length, each scaled to kUnitLength and rounded.
class UnitVectors {
 public:
  // `numbers` holds the vectors end to end. Refuses what CheckVector() refuses.
  static absl::StatusOr<UnitVectors> Create(absl::Span<const float> numbers, int length);

  int size() const { return static_cast<int>(pairs_.size() / pair_count_); }
  int pair_count() const { return pair_count_; }  // An odd length is padded with a zero.

  // The later vectors follow it.
  const Pair* operator[](size_t index) const { return &pairs_[index * pair_count_]; }

 private:
  explicit UnitVectors(int pair_count) : pair_count_(pair_count) {}

  int pair_count_;
  std::vector<Pair> pairs_;
};

// The fixed, seeded matrix, at 16 KB a pair. A larger one begins with the weights of a smaller.
class Projection {
 public:
  // One for at least so many pairs. The process keeps the largest so far. Thread-safe.
  static std::shared_ptr<const Projection> Covering(int pair_count);

  explicit Projection(int pair_count);

  int pair_count() const { return pair_count_; }

  // The weights of a pair for the kSide cells of a row. They lie by row and then by pair.
  const Pair* weights(int row, int pair) const {
    return lines_[row * pair_count_ + pair].cells.data();
  }

 private:
  struct alignas(64) Line {
    std::array<Pair, kSide> cells;
  };

  int pair_count_;
  std::vector<Line> lines_;
};

}  // namespace misa::automaton

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_PROJECTION_H_

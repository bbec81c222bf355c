#include "services/memory/automaton/projection.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"

#include "services/memory/automaton/pcg64.h"

namespace misa::automaton {
namespace {

constexpr uint64_t kProjectionSeed = 0x4D495341;  // "MISA".

// The sum of twelve even draws from 0 to 31, centred: nearly normal, with a deviation of 31.98.
int16_t DrawWeight(Pcg64& generator) {
  const uint64_t bits = generator.Next();
  int sum = 0;
#pragma GCC unroll 12
  for (int i = 0; i < 12; ++i) sum += static_cast<int>(bits >> 5 * i & 31);
  return static_cast<int16_t>(sum - 186);
}

absl::Status WrongVectorSize(int64_t length) {
  return InvalidArgument(
      "VECTOR_WRONG_SIZE",
      absl::StrCat("A vector has ", length, " numbers. Send 1 to ", kMaxVectorLength, "."));
}

}  // namespace

absl::Status CheckVector(absl::Span<const float> vector) {
  if (vector.empty() || vector.size() > kMaxVectorLength) return WrongVectorSize(vector.size());
  for (size_t i = 0; i < vector.size(); ++i) {
    if (std::isfinite(vector[i])) continue;
    return InvalidArgument("VECTOR_NOT_FINITE",
                           absl::StrCat("A vector has ", std::isnan(vector[i]) ? "NaN" : "infinity",
                                        " at index ", i, ". Send finite numbers."));
  }
  if (std::ranges::all_of(vector, [](float number) { return number == 0; })) {
    return InvalidArgument("VECTOR_ZERO",
                           "A vector is all zeros, so it has no direction to compare. Send one "
                           "with a number other than zero.");
  }
  return absl::OkStatus();
}

absl::StatusOr<UnitVectors> UnitVectors::Create(absl::Span<const float> numbers, int length) {
  if (length < 1 || length > kMaxVectorLength) return WrongVectorSize(length);
  if (numbers.size() % length != 0) {
    return InvalidArgument("VECTOR_WRONG_SIZE",
                           absl::StrCat("The last vector has ", numbers.size() % length,
                                        " numbers. Send ", length, " in each."));
  }
  UnitVectors vectors((length + 1) / 2);
  vectors.pairs_.reserve(numbers.size() / length * vectors.pair_count_);
  for (size_t start = 0; start < numbers.size(); start += length) {
    const absl::Span<const float> vector = numbers.subspan(start, length);
    ABSL_RETURN_IF_ERROR(CheckVector(vector));
    double squares = 0;
    for (const double number : vector) squares += number * number;
    const double scale = kUnitLength / std::sqrt(squares);
    const auto scaled = [&](int i) {
      return static_cast<int16_t>(i < length ? std::lrint(vector[i] * scale) : 0);
    };
    for (int i = 0; i < length; i += 2) vectors.pairs_.push_back({scaled(i), scaled(i + 1)});
  }
  return vectors;
}

std::shared_ptr<const Projection> Projection::Covering(int pair_count) {
  static absl::NoDestructor<absl::Mutex> mutex;
  static absl::NoDestructor<std::shared_ptr<const Projection>> largest;
  const absl::MutexLock lock(*mutex);
  if (*largest == nullptr || (*largest)->pair_count() < pair_count) {
    // By doubling, ever longer vectors cannot have it drawn again and again.
    *largest = std::make_shared<Projection>(std::bit_ceil<unsigned>(pair_count));
  }
  return *largest;
}

Projection::Projection(int pair_count) : pair_count_(pair_count), lines_(kSide * pair_count) {
  Pcg64 generator(kProjectionSeed);
  for (int pair = 0; pair < pair_count; ++pair) {
    for (int row = 0; row < kSide; ++row) {
      for (Pair& cell : lines_[row * pair_count + pair].cells) {
        cell = {DrawWeight(generator), DrawWeight(generator)};
      }
    }
  }
}

}  // namespace misa::automaton

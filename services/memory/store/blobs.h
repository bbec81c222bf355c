// Arrays of numbers, as the database holds them.

#ifndef MISA_SERVICES_MEMORY_STORE_BLOBS_H_
#define MISA_SERVICES_MEMORY_STORE_BLOBS_H_

#include <bit>
#include <string_view>
#include <vector>

#include "common/storage/database.h"

namespace misa::memory {

static_assert(std::endian::native == std::endian::little, "Numbers are stored as they lie.");

// It borrows the numbers.
template <typename Numbers>
storage::Blob BlobOf(const Numbers& numbers) {
  return {{reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(numbers[0])}};
}

template <typename Number>
std::vector<Number> NumbersOf(std::string_view bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
  return numbers;
}

}  // namespace misa::memory

#endif  // MISA_SERVICES_MEMORY_STORE_BLOBS_H_

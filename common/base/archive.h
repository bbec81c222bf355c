// Turns plain data into bytes and back, for a model's file.
//
// Numbers, times, strings, vectors, arrays and optionals work as they are. Any other type lists its
// members once, for both directions, in a function that argument-dependent lookup finds:
//
//   void Transfer(auto& archive, Rest& rest) { archive(rest.place, rest.hours); }

#ifndef MISA_COMMON_BASE_ARCHIVE_H_
#define MISA_COMMON_BASE_ARCHIVE_H_

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/time/time.h"

#include "common/base/status.h"

namespace misa {

static_assert(std::endian::native == std::endian::little, "Archives are little-endian.");

// A file is `magic`, then `version` and the body's CRC-32C in four bytes each, then the body.
struct ArchiveFormat {
  std::string_view magic;
  uint32_t version = 0;
  std::string_view reason;  // Errors are this plus _DAMAGED or _FORMAT_UNSUPPORTED.
  std::string_view name;    // Begins an error's message: "The route model".
  std::string_view remedy;  // Ends it: "Train the model again."

  absl::Status Damaged() const;
};

class ArchiveWriter {
 public:
  void operator()(const auto&... values) { (Put(values), ...); }

  // The whole file.
  std::string Seal(const ArchiveFormat& format) const;

 private:
  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      body_.append(reinterpret_cast<const char*>(&value), sizeof(value));
    } else {
      Transfer(*this, const_cast<T&>(value));  // It only hands the members back.
    }
  }
  template <typename T>
  void Put(const std::vector<T>& values) {
    Put<uint64_t>(values.size());
    for (const T& value : values) Put(value);
  }
  template <typename T, size_t Size>
  void Put(const std::array<T, Size>& values) {
    for (const T& value : values) Put(value);
  }
  template <typename T>
  void Put(const std::optional<T>& value) {
    Put(value.has_value());
    if (value) Put(*value);
  }
  void Put(const std::string& text);
  void Put(absl::Time time);

  std::string body_;
};

// Safe on any bytes. After the first fault it reads zeros, and Finish() fails.
class ArchiveReader {
 public:
  // Checks the header. `bytes` and the texts of `format` must outlive the reader.
  static absl::StatusOr<ArchiveReader> Open(std::string_view bytes, const ArchiveFormat& format);

  void operator()(auto&... values) { (Get(values), ...); }

  // Fails if there were too few or too many bytes, or a number was not finite.
  absl::Status Finish() const;

 private:
  ArchiveReader(std::string_view rest, const ArchiveFormat& format)
      : rest_(rest), format_(format) {}

  template <typename T>
  void Get(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      value = 0;
      Take(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
      if (!std::isfinite(value)) sound_ = false;
    } else {
      Transfer(*this, value);
    }
  }
  // Grows only as the bytes bear the length out, so that a false one claims no memory.
  template <typename T>
  void Get(std::vector<T>& values) {
    uint64_t size = 0;
    Get(size);
    values.clear();
    while (sound_ && values.size() < size) Get(values.emplace_back());
  }
  template <typename T, size_t Size>
  void Get(std::array<T, Size>& values) {
    for (T& value : values) Get(value);
  }
  template <typename T>
  void Get(std::optional<T>& value) {
    bool present = false;
    Get(present);
    value.reset();
    if (present) Get(value.emplace());
  }
  void Get(bool& value);
  void Get(std::string& text);
  void Get(absl::Time& time);

  std::string_view Take(size_t size);

  std::string_view rest_;
  ArchiveFormat format_;
  bool sound_ = true;
};

}  // namespace misa

#endif  // MISA_COMMON_BASE_ARCHIVE_H_

#include "services/ingestion/reading/csv_splitter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

#include "common/base/csv.h"

namespace misa::ingestion {
namespace {

constexpr size_t kBytesPerMask = 64;

// GCC and Clang give these the vector instructions of any processor.
using SixteenBytes = char __attribute__((vector_size(16)));

// A bit for each of eight bytes that are 0 or 255. The product sums them in its highest byte.
uint64_t BitsOfBytes(uint64_t bytes) {
  static_assert(std::endian::native == std::endian::little);
  return (bytes & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56;
}

uint64_t MaskOfStops(const char* text, char separator) {
  uint64_t mask = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytesPerMask; at += sizeof(SixteenBytes)) {
    SixteenBytes bytes;
    std::memcpy(&bytes, text + at, sizeof(bytes));
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(
        (bytes == separator) | (bytes == '"') | (bytes == '\n') | (bytes == '\r'));
    mask |= (BitsOfBytes(low) | BitsOfBytes(high) << 8) << at;
  }
  return mask;
}

std::vector<uint64_t> MasksOfStops(std::string_view text, char separator) {
  std::vector<uint64_t> masks(text.size() / kBytesPerMask + 1);
  for (size_t i = 0; i + 1 < masks.size(); ++i) {
    masks[i] = MaskOfStops(&text[i * kBytesPerMask], separator);
  }
  std::array<char, kBytesPerMask> last{};
  std::ranges::copy(text.substr((masks.size() - 1) * kBytesPerMask), last.begin());
  masks.back() = MaskOfStops(last.data(), separator);
  return masks;
}

}  // namespace

SplitRows::SplitRows(std::string_view text, char separator)
    : separator_(separator),
      text_(text.substr(0, text.find_last_of("\r\n") + 1)),
      stops_(MasksOfStops(text_, separator)) {
  cells_.reserve(text_.size() / 8);
  while (byte_count_ < text_.size()) {
    const size_t first_cell = cells_.size();
    inner_line_count_ = 0;
    const bool is_empty = text_[byte_count_] == '\n' || text_[byte_count_] == '\r';
    const size_t end = is_empty ? byte_count_ : TakeRow(byte_count_);
    if (end == kUnfinished) break;
    if (!is_empty) rows_.push_back({line_count_, first_cell, cells_.size() - first_cell});
    line_count_ += 1 + inner_line_count_;
    byte_count_ = end + (text_.substr(end).starts_with("\r\n") ? 2 : 1);
  }
}

inline size_t SplitRows::NextStop(size_t at) const {
  size_t index = at / kBytesPerMask;
  if (const uint64_t mask = stops_[index] >> (at % kBytesPerMask); mask != 0) {
    return at + std::countr_zero(mask);
  }
  for (++index; stops_[index] == 0;) ++index;
  return index * kBytesPerMask + std::countr_zero(stops_[index]);
}

inline size_t SplitRows::NextCellEnd(size_t at) const {
  size_t end = NextStop(at);
  while (text_[end] == '"') end = NextStop(end + 1);
  return end;
}

size_t SplitRows::TakeRow(size_t at) {
  const size_t first_cell = cells_.size();
  for (;; ++at) {
    size_t start = at;
    while (text_[start] == ' ') ++start;
    if (text_[start] == '"') {
      at = TakeQuotedCell(start + 1);
      if (at == kUnfinished) return kUnfinished;
    } else {
      if (separator_ != ' ') start = at;
      at = NextCellEnd(start);
      const std::string_view cell(&text_[start], at - start);
      if (separator_ != ' ' || !cell.empty() || cells_.size() == first_cell) {
        cells_.push_back(cell == "NA" ? std::string_view() : WithoutFormulaGuard(cell));
      }
    }
    if (text_[at] != separator_) return at;
  }
}

size_t SplitRows::TakeQuotedCell(size_t at) {
  size_t quote = at;
  bool has_quotes = false;
  bool has_lines = false;
  for (;; ++quote) {
    if (quote == text_.size()) return kUnfinished;
    quote = NextStop(quote);
    if (text_[quote] != '"') {
      has_lines |= text_[quote] != separator_;
    } else if (text_[quote + 1] == '"') {
      has_quotes = true;
      ++quote;
    } else {
      break;
    }
  }
  std::string_view cell(&text_[at], quote - at);
  const size_t end = NextCellEnd(quote + 1);
  std::string_view tail(&text_[quote + 1], end - quote - 1);
  if (!tail.empty()) tail = absl::StripTrailingAsciiWhitespace(tail);
  if (has_lines) {
    met_stray_quote_ = !tail.empty();
    if (met_stray_quote_) return kUnfinished;
    inner_line_count_ += CountLineEnds(cell);
  }
  if (has_quotes || !tail.empty()) {
    cell = rewritten_.emplace_front(absl::StrReplaceAll(cell, {{"\"\"", "\""}})).append(tail);
  }
  cells_.push_back(WithoutFormulaGuard(cell));
  return end;
}

int64_t CountLineEnds(std::string_view text) {
  int64_t count = std::ranges::count(text, '\n');
  for (size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    count += text.substr(at + 1).starts_with('\n') ? 0 : 1;
  }
  return count;
}

}  // namespace misa::ingestion

#ifndef MISA_COMMON_BASE_TEXT_H_
#define MISA_COMMON_BASE_TEXT_H_

#include <string>
#include <string_view>

namespace misa {

// Replaces each byte that is not part of a UTF-8 character with "?", as a proto's text requires.
std::string ToValidUtf8(std::string_view bytes);

// The start of UTF-8 text: at most `max_bytes`, and whole characters only.
std::string_view Head(std::string_view text, size_t max_bytes);

}  // namespace misa

#endif  // MISA_COMMON_BASE_TEXT_H_

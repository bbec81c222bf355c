#include "common/base/text.h"

#include "utf8_validity.h"

namespace misa {

std::string ToValidUtf8(std::string_view bytes) {
  std::string text(bytes);
  for (size_t at = 0; (at += utf8_range::SpanStructurallyValid(bytes.substr(at))) < bytes.size();) {
    text[at++] = '?';
  }
  return text;
}

std::string_view Head(std::string_view text, size_t max_bytes) {
  return text.substr(0, utf8_range::SpanStructurallyValid(text.substr(0, max_bytes)));
}

}  // namespace misa

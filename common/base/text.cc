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

}  // namespace misa

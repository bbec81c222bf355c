#include "common/base/settings.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

#include "common/base/files.h"

namespace misa {

std::string TextSetting(const std::string& variable, std::string_view fallback) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment once threads run.
  const char* value = std::getenv(variable.c_str());
  return std::string(value == nullptr || *value == '\0' ? fallback : value);
}

absl::StatusOr<int> NumberSetting(const std::string& variable, int fallback, int min, int max) {
  const std::string text = TextSetting(variable);
  if (text.empty()) return fallback;
  if (int value = 0; absl::SimpleAtoi(text, &value) && value >= min && value <= max) return value;
  return InvalidArgument("INVALID_SETTING", absl::StrCat(variable, " is \"", text,
                                                         "\", but must be a whole number from ",
                                                         min, " to ", max, "."));
}

absl::StatusOr<std::string> SecretSetting(const std::string& variable) {
  const std::string path = TextSetting(variable + "_FILE");
  std::string secret = TextSetting(variable);
  if (!path.empty()) {
    ABSL_ASSIGN_OR_RETURN(secret, ReadFile(path));
  } else if (secret.empty()) {
    return secret;
  }
  absl::StripAsciiWhitespace(&secret);
  // It has to fit in a header.
  if (!secret.empty() && std::ranges::all_of(secret, absl::ascii_isgraph)) return secret;
  return InvalidArgument(
      "INVALID_SETTING",
      absl::StrCat(variable, " must be one word of ASCII letters, digits and punctuation."));
}

}  // namespace misa

#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_ERRORS_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_ERRORS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/base/status.h"
#include "common/base/text.h"

namespace misa::habitat {

// Sentences for the user on what was assumed.
using Warnings = std::vector<std::string>;

absl::Status Refuse(std::string_view reason, const auto&... words) {
  return InvalidArgument(reason, absl::StrCat(words...));
}

// A file's text, fit for a proto or a message.
inline std::string Excerpt(std::string_view text, size_t max_bytes = 64) {
  return ToValidUtf8(text.substr(0, max_bytes));
}

// "a, b, c", cut short if there are many.
inline std::string ListChoices(std::vector<std::string> choices) {
  constexpr size_t kMaxChoiceCount = 20;
  if (choices.size() > kMaxChoiceCount) {
    choices[kMaxChoiceCount - 1] =
        absl::StrCat("and ", choices.size() - kMaxChoiceCount + 1, " more");
    choices.resize(kMaxChoiceCount);
  }
  return absl::StrJoin(choices, ", ");
}

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_ERRORS_H_

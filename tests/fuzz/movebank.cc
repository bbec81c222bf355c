// The readers of Movebank's small tables and pages, on any bytes.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/strings/match.h"

#include "common/base/text.h"
#include "services/ingestion/movebank/pages.h"

namespace {

// Otherwise it could be neither stored nor sent in a reply.
void CheckIsText(const std::string& text) {
  ABSL_CHECK_EQ(misa::ToValidUtf8(text), text);
  ABSL_CHECK(!absl::StrContains(text, '\0'));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace movebank = misa::ingestion::movebank;
  const std::string_view reply(reinterpret_cast<const char*>(data), size);

  const movebank::Terms terms = movebank::ReadTerms(reply);
  CheckIsText(terms.text);
  ABSL_CHECK_LE(terms.text.size(), size);
  ABSL_CHECK(!movebank::LooksLikeHtml(reply) || absl::StrContains(reply, '<'));

  const absl::StatusOr<std::vector<movebank::Entity>> entities = movebank::ReadEntities(reply);
  if (!entities.ok()) {
    ABSL_CHECK_EQ(misa::ReasonOf(entities.status()), "MOVEBANK_UNREADABLE");
    return 0;
  }
  for (const movebank::Entity& entity : *entities) {
    for (const auto& [column, cell] : entity) {
      CheckIsText(column);
      CheckIsText(cell);
      ABSL_CHECK(!cell.empty());
    }
  }
  return 0;
}

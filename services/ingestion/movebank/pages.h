// Reads what Movebank sends besides fixes: small tables, and HTML.

#ifndef MISA_SERVICES_INGESTION_MOVEBANK_PAGES_H_
#define MISA_SERVICES_INGESTION_MOVEBANK_PAGES_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"

namespace misa::ingestion::movebank {

// One row of a table, by column name. It has only the cells that are not blank, as valid UTF-8
// with no zero byte.
using Entity = std::map<std::string, std::string, std::less<>>;

// Empty if the entity has no such cell.
std::string CellOf(const Entity& entity, std::string_view column);

// Fails with MOVEBANK_UNREADABLE unless `csv` is a table with a column `id`.
absl::StatusOr<std::vector<Entity>> ReadEntities(std::string_view csv);

// Whether a reply that starts so is a page for people.
bool LooksLikeHtml(std::string_view start);

// Valid UTF-8, with a line for each paragraph and each link's address after its words. A "<" that
// starts no tag stays, since owners also write plain text.
std::string ToPlainText(std::string_view html);

struct Terms {
  std::string text;
  std::string digest;
};

// Reads a page of licence terms. The page states when it was made, which is no part of the digest.
Terms ReadTerms(std::string_view html);

}  // namespace misa::ingestion::movebank

#endif  // MISA_SERVICES_INGESTION_MOVEBANK_PAGES_H_

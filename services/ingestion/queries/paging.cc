#include "services/ingestion/queries/paging.h"

#include "services/ingestion/rows/bytes.h"

namespace misa::ingestion {

absl::Status InvalidPageToken() {
  return InvalidArgument(
      "INVALID_PAGE_TOKEN",
      "page_token must be the next_page_token of this list. Start again without.");
}

absl::StatusOr<Page> ReadPage(int size, std::string_view token) {
  Page page{.size = size};
  if (!absl::WebSafeBase64Unescape(token, &page.after)) return InvalidPageToken();
  return page;
}

absl::StatusOr<ItemKey> ItemKey::Decode(std::string_view bytes) {
  if (bytes.empty()) return ItemKey();
  ByteReader reader(bytes);
  ItemKey key{std::string(reader.String()), std::string(reader.String()),
              static_cast<int64_t>(reader.Varint()), reader.Varint()};
  if (!reader.ok() || !reader.done()) return InvalidPageToken();
  return key;
}

std::string ItemKey::Encode() const {
  ByteWriter key;
  key.String(animal);
  key.String(area);
  key.Varint(time_ms);
  key.Varint(ordinal);
  return std::string(key.bytes());
}

}  // namespace misa::ingestion

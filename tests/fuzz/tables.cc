// The reader of tables, from the encoding to times and places, on any bytes.

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/log/absl_check.h"

#include "common/base/text.h"
#include "tests/services/ingestion/read_tables.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using misa::ingestion::ReadingOptions;
  using misa::ingestion::ReadText;
  const std::array<ReadingOptions, 4> all_options = {{
      {},
      {.time_zone = "Europe/Berlin", .skip_unreadable_rows = true},
      {.time_zone = "UTC", .date_order = "mdy", .encoding = "shift_jis", .swap_coordinates = true},
      {.time_zone = "UTC+3", .columns = {"time=a", "animal="}},
  }};
  const ReadingOptions& options = all_options[size % all_options.size()];
  const std::string_view text(reinterpret_cast<const char*>(data), size);

  const auto whole = ReadText(text, options);
  const auto pieces = ReadText(text, options, /*piece_bytes=*/1 + size % 7);
  ABSL_CHECK_EQ(whole.status(), pieces.status());
  ABSL_CHECK(whole.ok() || absl::IsInvalidArgument(whole.status())) << whole.status();
  ABSL_CHECK(!whole.ok() || whole->rows == pieces->rows);
  // Otherwise the reply could not be sent.
  const std::string_view reply =
      whole.ok() ? std::string_view(whole->report) : whole.status().message();
  ABSL_CHECK_EQ(misa::ToValidUtf8(reply), reply);
  return 0;
}

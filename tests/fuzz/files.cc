// The readers of GPX, KML, workbooks, areas and the converter's records, on any bytes.

#include <cstddef>
#include <cstdint>

#include "tests/services/ingestion/any_bytes.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  misa::ingestion::ReadAnyBytes({reinterpret_cast<const char*>(data), size});
  return 0;
}

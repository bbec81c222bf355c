// The formats that need no heavy library, so that the misa command can write them too.

#ifndef MISA_COMMON_FEATURES_TEXT_FORMATS_H_
#define MISA_COMMON_FEATURES_TEXT_FORMATS_H_

#include <memory>

#include "common/features/writer.h"

namespace misa::features {

// Safe to open in a spreadsheet. A comment would trip most readers, so the credits other than the
// study's name are in the first row of columns such as `study-citation`. Unless all features are
// points, the column `WKT` has their shapes.
std::unique_ptr<Writer> NewCsvWriter(const Layout& layout, Output& output);

// RFC 7946. The credits are members of the collection, and a feature leaves out its blanks.
std::unique_ptr<Writer> NewGeoJsonWriter(const Layout& layout, Output& output);

// KML 2.2. The credits describe the document. A placemark is named after its animal, and is dated
// by its first column of times. Control characters, which XML cannot hold, become U+FFFD.
std::unique_ptr<Writer> NewKmlWriter(const Layout& layout, Output& output);

}  // namespace misa::features

#endif  // MISA_COMMON_FEATURES_TEXT_FORMATS_H_

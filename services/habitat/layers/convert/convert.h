#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_CONVERT_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_CONVERT_H_

#include <string_view>

#include "common/base/status.h"
#include "misa/v1/layers.pb.h"
#include "services/habitat/layers/store/exchange.h"
#include "services/habitat/layers/store/tile_file.h"

namespace misa::habitat {

// Writes the order's files, which lie end to end in `upload`, as one tile file.
absl::StatusOr<v1::AddLayerResponse> ConvertUpload(const ConversionOrder& order,
                                                   std::string_view upload, TileWriter& writer);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_CONVERT_H_

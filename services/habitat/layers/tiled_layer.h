#ifndef MISA_SERVICES_HABITAT_LAYERS_TILED_LAYER_H_
#define MISA_SERVICES_HABITAT_LAYERS_TILED_LAYER_H_

#include <filesystem>
#include <memory>

#include "common/base/cache.h"
#include "common/base/status.h"
#include "services/habitat/layers/layer.h"
#include "services/habitat/layers/store/tile_file.h"

namespace misa::habitat {

// A layer whose values are in a tile file. A call reads only the tiles that its fixes touch, each
// about once, and holds four at a time beyond those in `cache`, where `info.id` tells them apart.
absl::StatusOr<LayerHandle> OpenTiledLayer(LayerInfo info, const std::filesystem::path& tile_file,
                                           std::shared_ptr<Cache<Tile>> cache);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_TILED_LAYER_H_

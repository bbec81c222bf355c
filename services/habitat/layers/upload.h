#ifndef MISA_SERVICES_HABITAT_LAYERS_UPLOAD_H_
#define MISA_SERVICES_HABITAT_LAYERS_UPLOAD_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"

#include "common/base/files.h"
#include "common/base/status.h"
#include "misa/v1/layers.pb.h"
#include "services/habitat/layers/store/exchange.h"

namespace misa::habitat {

// misa-habitat-convert, beside this program.
std::filesystem::path InstalledConverter();

// Takes in the files of one layer, and has a process of its own turn them into a tile file. This
// one never parses them, so no file can crash it. Nothing is left once the upload is destroyed.
class LayerUpload {
 public:
  // Checks the settings. It ignores their `file_name`, `data` and `study`.
  static absl::StatusOr<std::unique_ptr<LayerUpload>> Start(v1::AddLayerRequest settings,
                                                            TemporaryDirectory workspace);

  LayerUpload(const LayerUpload&) = delete;
  LayerUpload& operator=(const LayerUpload&) = delete;
  ~LayerUpload();

  // Adds to the current file. With a `file_name` it starts the next one first.
  absl::Status Add(std::string_view file_name, std::string_view bytes);

  // Gives the warnings, and the layer without id, owner or time. An error from `check`, which is
  // asked many times a second, ends the conversion. Only two run at once, and others wait.
  absl::StatusOr<v1::AddLayerResponse> Convert(const std::filesystem::path& converter,
                                               absl::FunctionRef<absl::Status()> check);

  std::filesystem::path tile_file() const { return workspace_.path() / kTileFile; }

 private:
  LayerUpload(v1::AddLayerRequest settings, TemporaryDirectory workspace, int descriptor);

  const TemporaryDirectory workspace_;
  const int descriptor_;  // Of kUploadFile.
  ConversionOrder order_;
  int64_t byte_count_ = 0;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_UPLOAD_H_

// Gives fixes the values of layers.

#ifndef MISA_SERVICES_HABITAT_LAYERS_ANNOTATION_H_
#define MISA_SERVICES_HABITAT_LAYERS_ANNOTATION_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "services/habitat/layers/layer.h"

namespace misa::habitat {

// Adds columns to the CSV that ingestion exports, as it streams past. Each layer gets one of its
// name, and one with class names gets NAME-class too. A name that the export has already gets
// "layer-" in front. A missing value is an empty cell.
class Annotator {
 public:
  Annotator(std::vector<LayerHandle> layers, Interpolation interpolation)
      : layers_(std::move(layers)), interpolation_(interpolation) {}

  // Takes the export's next bytes, cut anywhere, and returns the lines that they complete.
  absl::StatusOr<std::string> Add(std::string_view csv);

 private:
  absl::Status AppendHeader(std::string_view header, std::string& out) const;
  absl::Status AppendRows(absl::Span<const std::string_view> rows, std::string& out) const;

  const std::vector<LayerHandle> layers_;
  const Interpolation interpolation_;
  std::string pending_;
  bool has_header_ = false;
};

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_ANNOTATION_H_

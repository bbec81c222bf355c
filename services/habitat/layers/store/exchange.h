// What the service and its converter hand each other, as files in the directory that is the
// converter's only argument.

#ifndef MISA_SERVICES_HABITAT_LAYERS_STORE_EXCHANGE_H_
#define MISA_SERVICES_HABITAT_LAYERS_STORE_EXCHANGE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "misa/v1/layers.pb.h"

namespace misa::habitat {

inline constexpr std::string_view kOrderFile = "order";
inline constexpr std::string_view kUploadFile = "upload";  // The uploaded files, end to end.
inline constexpr std::string_view kOutcomeFile = "outcome";
inline constexpr std::string_view kTileFile = "tiles";

struct UploadedFile {
  std::string name;  // Only for messages and dates. It is never part of a path.
  uint64_t size = 0;
};

void Transfer(auto& archive, UploadedFile& file) { archive(file.name, file.size); }

struct ConversionOrder {
  v1::AddLayerRequest settings;
  std::vector<UploadedFile> files;
};

std::string EncodeOrder(const ConversionOrder& order);
absl::StatusOr<ConversionOrder> DecodeOrder(std::string_view bytes);

// An outcome is an error, or else the warnings and what the files say of the layer.
std::string EncodeOutcome(const absl::StatusOr<v1::AddLayerResponse>& outcome);
absl::StatusOr<v1::AddLayerResponse> DecodeOutcome(std::string_view bytes);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_STORE_EXCHANGE_H_

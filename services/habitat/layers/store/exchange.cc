#include "services/habitat/layers/store/exchange.h"

#include "common/base/archive.h"
#include "common/base/text.h"

namespace misa::habitat {
namespace {

constexpr ArchiveFormat kExchangeFormat = {.magic = "MISACONV",
                                           .version = 1,
                                           .reason = "CONVERSION",
                                           .name = "The exchange with the raster converter",
                                           .remedy = "Install MISA again."};

// The message travels in a header, and may quote a file.
constexpr size_t kMaxErrorBytes = 2000;

}  // namespace

std::string EncodeOrder(const ConversionOrder& order) {
  ArchiveWriter archive;
  archive(order.settings.SerializeAsString(), order.files);
  return archive.Seal(kExchangeFormat);
}

absl::StatusOr<ConversionOrder> DecodeOrder(std::string_view bytes) {
  ABSL_ASSIGN_OR_RETURN(ArchiveReader archive, ArchiveReader::Open(bytes, kExchangeFormat));
  ConversionOrder order;
  std::string settings;
  archive(settings, order.files);
  ABSL_RETURN_IF_ERROR(archive.Finish());
  if (!order.settings.ParseFromString(settings)) return kExchangeFormat.Damaged();
  return order;
}

std::string EncodeOutcome(const absl::StatusOr<v1::AddLayerResponse>& outcome) {
  const absl::Status& status = outcome.status();
  ArchiveWriter archive;
  archive(status.raw_code(), ReasonOf(status),
          outcome.ok() ? outcome->SerializeAsString() : std::string(status.message()));
  return archive.Seal(kExchangeFormat);
}

absl::StatusOr<v1::AddLayerResponse> DecodeOutcome(std::string_view bytes) {
  ABSL_ASSIGN_OR_RETURN(ArchiveReader archive, ArchiveReader::Open(bytes, kExchangeFormat));
  int code = 0;
  std::string reason;
  std::string body;
  archive(code, reason, body);
  ABSL_RETURN_IF_ERROR(archive.Finish());
  if (code != 0) {
    return Error(static_cast<absl::StatusCode>(code), reason,
                 ToValidUtf8(body.substr(0, kMaxErrorBytes)));
  }
  v1::AddLayerResponse response;
  if (!response.ParseFromString(body)) return kExchangeFormat.Damaged();
  return response;
}

}  // namespace misa::habitat

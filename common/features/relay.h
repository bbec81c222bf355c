// How a service above ingestion answers an export, with none of the formats' libraries.

#ifndef MISA_COMMON_FEATURES_RELAY_H_
#define MISA_COMMON_FEATURES_RELAY_H_

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "misa/v1/export.pb.h"

namespace misa::features {

// A table goes to ingestion as one message.
inline absl::Status CheckExportSize(size_t bytes) {
  if (bytes <= rpc::kMaxMessageBytes) return absl::OkStatus();
  return InvalidArgument("EXPORT_TOO_LARGE",
                         absl::StrCat("The table would pass ", rpc::kMaxMessageBytes >> 20,
                                      " MiB. Export fewer animals, days or samples at a time."));
}

// Has ingestion write the table for the request's `study` in its `format`, and passes the file on.
template <typename Response>
absl::Status RelayExport(const rpc::Client& ingestion, const rpc::Call& call, const auto& request,
                         v1::FeatureTable table, rpc::Writer<Response>& writer) {
  v1::ExportTableRequest whole;
  whole.set_study(request.study());
  whole.set_format(request.format());
  *whole.mutable_table() = std::move(table);
  ABSL_RETURN_IF_ERROR(CheckExportSize(whole.ByteSizeLong()));
  return ingestion.Stream<v1::ExportTableResponse>(
      call, whole, [&](const v1::ExportTableResponse& piece) {
        Response response;
        response.set_data(piece.data());
        response.set_content_type(piece.content_type());
        response.set_file_name(piece.file_name());
        return writer.Write(response);
      });
}

}  // namespace misa::features

#endif  // MISA_COMMON_FEATURES_RELAY_H_

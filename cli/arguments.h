// Reads the values that users type.

#ifndef MISA_CLI_ARGUMENTS_H_
#define MISA_CLI_ARGUMENTS_H_

#include <string>
#include <string_view>

#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/base/times.h"  // IWYU pragma: export
#include "common/rpc/convert.h"
#include "misa/v1/types.pb.h"

namespace misa::cli {

// Gives a request the `start_time` of --from and the `end_time` of --to, where those are not empty.
absl::Status SetPeriod(std::string_view from, std::string_view to, auto& request) {
  if (!from.empty()) {
    ABSL_ASSIGN_OR_RETURN(const absl::Time start, ParseTime(from, Edge::kStart, "--from"));
    *request.mutable_start_time() = rpc::ToProto(start);
  }
  if (!to.empty()) {
    ABSL_ASSIGN_OR_RETURN(const absl::Time end, ParseTime(to, Edge::kEnd, "--to"));
    *request.mutable_end_time() = rpc::ToProto(end);
  }
  return absl::OkStatus();
}

// Reads "LATITUDE,LONGITUDE,RADIUS_KM", or else the path of a GeoJSON file with one polygon.
absl::StatusOr<v1::Area> ParseArea(const std::string& text);

// The study that a file belongs to by its name. "storks.csv.gz", "storks.reference.csv" and
// "storks-reference-data.csv" all give "storks".
std::string StudyNameOf(const std::string& path);

}  // namespace misa::cli

#endif  // MISA_CLI_ARGUMENTS_H_

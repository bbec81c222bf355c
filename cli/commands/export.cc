#include "cli/commands/export.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <limits>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

#include "cli/arguments.h"
#include "cli/export.h"
#include "common/console/format.h"
#include "misa/v1/export.pb.h"

namespace misa::cli {
namespace {

using SaveBytes = absl::FunctionRef<absl::Status(std::string_view)>;

// Reads "90s", "30m", "1h30m" or "2d".
absl::StatusOr<int> ParseSeconds(std::string_view text, std::string_view flag) {
  absl::Duration span = absl::InfiniteDuration();
  double days = 0;
  if (text.ends_with('d') && absl::SimpleAtod(absl::StripSuffix(text, "d"), &days)) {
    span = absl::Hours(24) * days;
  } else if (!absl::ParseDuration(text, &span)) {
    span = absl::InfiniteDuration();
  }
  const int64_t seconds = absl::ToInt64Seconds(span);
  if (seconds >= 0 && seconds <= std::numeric_limits<int>::max() &&
      span == absl::Seconds(seconds)) {
    return static_cast<int>(seconds);
  }
  return InvalidArgument("INVALID_INTERVAL",
                         absl::StrCat(flag,
                                      " takes whole seconds with a unit, such as 90s, 30m, 2h "
                                      "or 1d."));
}

absl::StatusOr<std::string> ExportFormatOf(const ExportFlags& flags) {
  if (flags.output.empty()) {
    if ((flags.format != "gpkg" && flags.format != "parquet") || isatty(STDOUT_FILENO) == 0) {
      return flags.format;
    }
    return InvalidArgument("OUTPUT_REQUIRED", "That format is not text. Add --output FILE.");
  }
  if (!flags.format.empty()) return flags.format;
  std::string ending = absl::AsciiStrToLower(
      absl::StripPrefix(std::filesystem::path(flags.output).extension().native(), "."));
  if (std::ranges::find(kExportFormats, ending) != kExportFormats.end()) return ending;
  return InvalidArgument("INVALID_FORMAT",
                         absl::StrCat("The name ", flags.output, " tells no format. End it in .",
                                      absl::StrJoin(kExportFormats, ", ."), ", or add --format."));
}

absl::Status SaveWhole(const std::filesystem::path& path,
                       absl::FunctionRef<absl::Status(SaveBytes)> download) {
  // A pipe or a device must be written to, and a link must stay one.
  std::error_code error;
  const auto existing = std::filesystem::symlink_status(path, error);
  const bool in_place = std::filesystem::exists(existing) && !is_regular_file(existing);
  const std::filesystem::path draft =
      in_place ? path.native() : absl::StrCat(path.native(), ".", getpid(), ".part");
  const auto failure = [&] { return absl::ErrnoToStatus(errno, "Cannot write " + path.native()); };
  std::ofstream file(draft, std::ios::binary);
  if (!file) return failure();
  const absl::Cleanup remove_draft = [&] {
    if (!in_place) std::filesystem::remove(draft, error);
  };
  if (is_regular_file(existing)) std::filesystem::permissions(draft, existing.permissions(), error);
  ABSL_RETURN_IF_ERROR(download(
      [&](std::string_view bytes) { return file << bytes ? absl::OkStatus() : failure(); }));
  file.close();
  return file && (in_place || std::rename(draft.c_str(), path.c_str()) == 0) ? absl::OkStatus()
                                                                             : failure();
}

// Fills in what all exports' requests have, and writes the file.
template <typename Response>
absl::Status Download(const Session& session, const rpc::Client& service, const ExportFlags& flags,
                      auto request) {
  ABSL_ASSIGN_OR_RETURN(*request.mutable_format(), ExportFormatOf(flags));
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, session.FindStudy());
  request.set_study(study.name());
  request.mutable_animals()->Assign(flags.animals.begin(), flags.animals.end());
  const auto download = [&](SaveBytes save) {
    return service.Stream<Response>(session.call, request,
                                    [&](const Response& piece) { return save(piece.data()); });
  };
  ABSL_RETURN_IF_ERROR(flags.output.empty() ? download(PrintFile)
                                            : SaveWhole(flags.output, download));
  if (study.simulated()) console::Warn("These animals are simulated.");
  if (!study.citation().empty()) console::Warn("Citation: " + study.citation());
  if (!study.license().empty()) console::Warn("Licence: " + study.license());
  return absl::OkStatus();
}

}  // namespace

absl::Status ExportFixes(const Session& session, const ExportFlags& flags) {
  v1::ExportFixesRequest request;
  ABSL_RETURN_IF_ERROR(SetPeriod(flags.from, flags.to, request));
  request.set_max_error_m(flags.max_error_m);
  request.set_season(flags.season);
  request.set_lines(flags.lines);
  if (!flags.every.empty()) {
    ABSL_ASSIGN_OR_RETURN(const int seconds, ParseSeconds(flags.every, "--every"));
    if (seconds == 0) return InvalidArgument("INVALID_INTERVAL", "--every takes at least 1s.");
    request.set_interval_seconds(seconds);
  }
  if (!flags.tolerance.empty()) {
    ABSL_ASSIGN_OR_RETURN(const int seconds, ParseSeconds(flags.tolerance, "--tolerance"));
    request.set_tolerance_seconds(seconds);
  }
  return Download<v1::ExportFixesResponse>(session, session.ingestion, flags, request);
}

absl::Status ExportSeasons(const Session& session, const ExportFlags& flags) {
  return Download<v1::ExportSeasonsResponse>(session, session.ingestion, flags,
                                             v1::ExportSeasonsRequest());
}

absl::Status ExportStopovers(const Session& session, const ExportFlags& flags) {
  v1::ExportSeasonsRequest request;
  request.set_stopovers(true);
  return Download<v1::ExportSeasonsResponse>(session, session.ingestion, flags, request);
}

absl::Status ExportForecasts(const Session& session, const ExportFlags& flags) {
  v1::ExportForecastsRequest request;
  request.set_horizon_days(flags.days);
  request.set_sample_count(flags.samples);
  request.set_seed(flags.seed);
  request.set_include_habitat(flags.habitat);
  return Download<v1::ExportForecastsResponse>(session, session.route, flags, request);
}

absl::Status ExportAlerts(const Session& session, const ExportFlags& flags) {
  return Download<v1::ExportAlertsResponse>(session, session.anomaly, flags,
                                            v1::ExportAlertsRequest());
}

}  // namespace misa::cli

#include "services/habitat/layers/upload.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <semaphore>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/base/disk_error.h"
#include "common/base/installation.h"
#include "common/base/text.h"
#include "common/process/child.h"
#include "services/habitat/layers/store/tile_file.h"

namespace misa::habitat {
namespace {

constexpr size_t kMaxLayerNameBytes = 64;
constexpr size_t kMaxFileNameBytes = 255;
constexpr size_t kMaxUnitsBytes = 64;
constexpr size_t kMaxLegendBytes = 1 << 20;
constexpr size_t kMaxUploadFileCount = 10'000;
constexpr int64_t kMaxUploadBytes = int64_t{32} << 30;
constexpr uintmax_t kMaxOutcomeBytes = 2 << 20;
constexpr int kMaxConversionCount = 2;
constexpr absl::Duration kMaxConversionTime = absl::Hours(1);

// Such a name is safe as a column's, in a comma-separated list, and on the left of an equals sign.
bool IsLayerName(std::string_view name) {
  return !name.empty() && name.size() <= kMaxLayerNameBytes && absl::ascii_isalnum(name.front()) &&
         std::ranges::all_of(name, [](char c) {
           return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
         });
}

absl::Status CheckLayerSettings(const v1::AddLayerRequest& settings) {
  if (!IsLayerName(settings.layer())) {
    return InvalidArgument("INVALID_NAME",
                           absl::StrCat("A layer's name is up to ", kMaxLayerNameBytes,
                                        " letters, digits, dots, dashes and underscores, and "
                                        "starts with a letter or digit. Choose one with --name."));
  }
  const auto refuse = [](auto... words) {
    return InvalidArgument("INVALID_LAYER_SETTINGS", absl::StrCat(words...));
  };
  for (const double number : {settings.scale(), settings.offset(), settings.valid_min(),
                              settings.valid_max(), settings.level()}) {
    if (!std::isfinite(number)) return refuse("The scale, offset, level and range must be finite.");
  }
  if (settings.has_scale() && settings.scale() == 0) return refuse("The scale must not be 0.");
  const double days = settings.period_days();
  if (std::isnan(days) || (days != 0 && (days < 1e-4 || days > 1e6))) {
    return refuse("The period must be from 0.0001 to 1,000,000 days.");
  }
  if (!v1::Layer::Timing_IsValid(settings.timing())) return refuse("The timing is unknown.");
  if (settings.units().size() > kMaxUnitsBytes) {
    return refuse("The units can be at most ", kMaxUnitsBytes, " bytes.");
  }
  if (settings.legend().size() > kMaxLegendBytes) return refuse("A legend can be at most 1 MiB.");
  return absl::OkStatus();
}

absl::Status AwaitConverter(ChildProcess& child, absl::FunctionRef<absl::Status()> check) {
  const absl::Time deadline = absl::Now() + kMaxConversionTime;
  const auto check_in_time = [&] {
    if (absl::Now() <= deadline) return check();
    return InvalidArgument("RASTER_TOO_LARGE",
                           "Reading the raster took over an hour. Crop it, or make it coarser.");
  };
  ABSL_ASSIGN_OR_RETURN(const int status, child.Wait(check_in_time));
  if (WIFSIGNALED(status)) {
    return InvalidArgument(
        "RASTER_UNREADABLE",
        absl::StrCat("The raster's reader was ended by signal ", WTERMSIG(status),
                     ", so the file is damaged or needs too much memory. Nothing was changed. "
                     "Rewrite it with: gdal_translate -co TILED=YES IN OUT.tif"));
  }
  if (status == 0) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("The raster converter exited with code ",
                                          WEXITSTATUS(status), ". See the log."));
}

}  // namespace

std::filesystem::path InstalledConverter() { return ProgramDirectory() / "misa-habitat-convert"; }

absl::StatusOr<std::unique_ptr<LayerUpload>> LayerUpload::Start(v1::AddLayerRequest settings,
                                                                TemporaryDirectory workspace) {
  ABSL_RETURN_IF_ERROR(CheckLayerSettings(settings));
  settings.clear_data();
  const int descriptor =
      open((workspace.path() / kUploadFile).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) return DiskError(errno, "write", workspace.path());
  return absl::WrapUnique(new LayerUpload(std::move(settings), std::move(workspace), descriptor));
}

LayerUpload::LayerUpload(v1::AddLayerRequest settings, TemporaryDirectory workspace, int descriptor)
    : workspace_(std::move(workspace)), descriptor_(descriptor), order_{std::move(settings)} {}

LayerUpload::~LayerUpload() { close(descriptor_); }

absl::Status LayerUpload::Add(std::string_view file_name, std::string_view bytes) {
  if (!file_name.empty() || order_.files.empty()) {
    order_.files.push_back(
        {file_name.empty() ? "the upload" : ToValidUtf8(file_name.substr(0, kMaxFileNameBytes))});
  }
  order_.files.back().size += bytes.size();
  byte_count_ += std::ssize(bytes);
  if (order_.files.size() > kMaxUploadFileCount || byte_count_ > kMaxUploadBytes) {
    return InvalidArgument(
        "RASTER_TOO_LARGE",
        absl::StrCat("A layer takes at most ", kMaxUploadFileCount, " files and ",
                     kMaxUploadBytes >> 30, " GiB. Crop or compress them."));
  }
  return WriteFully(descriptor_, bytes);
}

absl::StatusOr<v1::AddLayerResponse> LayerUpload::Convert(const std::filesystem::path& converter,
                                                          absl::FunctionRef<absl::Status()> check) {
  if (byte_count_ == 0) {
    return InvalidArgument("RASTER_UNREADABLE", "The upload is empty. Send GeoTIFF or NetCDF.");
  }
  ABSL_RETURN_IF_ERROR(WriteFile(workspace_.path() / kOrderFile, EncodeOrder(order_)));
  static std::counting_semaphore<kMaxConversionCount> turns(kMaxConversionCount);
  while (!turns.try_acquire_for(std::chrono::milliseconds(50))) ABSL_RETURN_IF_ERROR(check());
  const absl::Cleanup releaser = [] { turns.release(); };
  ABSL_ASSIGN_OR_RETURN(ChildProcess child, ChildProcess::Start(converter, {workspace_.path()}));
  ABSL_RETURN_IF_ERROR(AwaitConverter(child, check));

  const std::filesystem::path outcome = workspace_.path() / kOutcomeFile;
  if (std::error_code error; std::filesystem::file_size(outcome, error) > kMaxOutcomeBytes) {
    return absl::InternalError("The raster converter left no usable outcome.");
  }
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(outcome));
  ABSL_ASSIGN_OR_RETURN(v1::AddLayerResponse response, DecodeOutcome(bytes));
  response.mutable_layer()->set_name(order_.settings.layer());
  response.mutable_layer()->set_simulated(order_.settings.simulated());
  return response;
}

}  // namespace misa::habitat

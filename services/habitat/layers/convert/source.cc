#include "services/habitat/layers/convert/source.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace misa::habitat {
namespace {

constexpr int64_t kGdalCacheBytes = 512 << 20;
constexpr int kMaxBandCount = 65'536;

std::vector<std::string> ItemsOf(std::string_view list) {
  return absl::StrSplit(list, absl::ByAnyChar("{,}"), absl::SkipEmpty());
}

// Going by the first bytes, since a name proves nothing.
std::string_view ExtensionFor(std::string_view bytes) {
  if (bytes.starts_with("II") || bytes.starts_with("MM")) return ".tif";
  if (bytes.starts_with("CDF") || bytes.starts_with("\x89HDF")) return ".nc";
  return "";
}

// A NetCDF file's grids. The bounds of an axis are not one.
std::vector<std::string> VariablesOf(GDALDatasetH dataset) {
  const char* const* const items = GDALGetMetadata(dataset, "SUBDATASETS");
  std::vector<std::string> variables;
  for (int number = 1;; ++number) {
    const auto item = [&](std::string_view field) -> std::string_view {
      const std::string key = absl::StrCat("SUBDATASET_", number, "_", field);
      return CSLFetchNameValueDef(items, key.c_str(), "");
    };
    const size_t name_start = item("NAME").find("\":");
    if (name_start == std::string_view::npos) return variables;
    if (absl::StrContains(item("DESC"), "x2] ")) continue;
    variables.emplace_back(item("NAME").substr(name_start + 2));
  }
}

// Keeps the slices at one depth, height or pressure.
absl::Status ChooseLevel(const Source& source, const std::string& axis,
                         const v1::AddLayerRequest& settings, std::vector<Slice>& slices) {
  const std::string_view levels = MetadataOf(source.dataset(), "NETCDF_DIM_" + axis + "_VALUES");
  if (ItemsOf(levels).size() <= 1) return absl::OkStatus();
  std::erase_if(slices, [&](const Slice& slice) {
    const std::vector<double> level = NumbersOf(source.band(slice.band), "NETCDF_DIM_" + axis);
    return !settings.has_level() || level.empty() ||
           std::abs(level[0] - settings.level()) > 1e-4 * std::abs(level[0]);
  });
  if (!slices.empty()) return absl::OkStatus();
  return Refuse("LEVEL_REQUIRED", source.name(), " has these levels of ", Excerpt(axis), ": ",
                ListChoices(ItemsOf(levels)), ". Choose one with --level.");
}

absl::StatusOr<std::vector<Slice>> ChooseBand(const std::vector<Slice>& slices,
                                              std::string_view band) {
  for (const Slice& slice : slices) {
    if (absl::EqualsIgnoreCase(slice.description, band)) return std::vector{slice};
  }
  int number = 0;
  if (absl::SimpleAtoi(band, &number) && number >= 1 && number <= std::ssize(slices)) {
    return std::vector{slices[number - 1]};
  }
  return Refuse("BAND_NOT_FOUND", slices.front().file_name, " has no band \"", Excerpt(band),
                "\". It has: ", ListBands(slices), ".");
}

using TimeBounds = std::array<double, 2>;

// The start and the end of each of a NetCDF file's periods, or nothing.
std::vector<TimeBounds> ReadTimeBounds(const std::string& path, const std::string& bounds_name) {
  GDALDatasetH file = GDALOpenEx(path.c_str(), GDAL_OF_MULTIDIM_RASTER, nullptr, nullptr, nullptr);
  if (file == nullptr) return {};
  GDALGroupH root = GDALDatasetGetRootGroup(file);
  GDALMDArrayH bounds = root ? GDALGroupOpenMDArray(root, bounds_name.c_str(), nullptr) : nullptr;
  GDALExtendedDataTypeH type = GDALExtendedDataTypeCreate(GDT_Float64);
  const absl::Cleanup closer = [&] {
    GDALExtendedDataTypeRelease(type);
    GDALMDArrayRelease(bounds);
    GDALGroupRelease(root);
    GDALClose(file);
  };
  if (bounds == nullptr || GDALMDArrayGetDimensionCount(bounds) != 2) return {};
  std::vector<TimeBounds> periods(
      std::min<size_t>(GDALMDArrayGetTotalElementsCount(bounds) / 2, kMaxBandCount));
  const std::array<GUInt64, 2> first = {0, 0};
  const std::array<size_t, 2> counts = {periods.size(), 2};
  if (!GDALMDArrayRead(bounds, first.data(), counts.data(), nullptr, nullptr, type, periods.data(),
                       periods.data(), periods.size() * sizeof(TimeBounds))) {
    return {};
  }
  return periods;
}

}  // namespace

void RegisterRasterDrivers() {
  CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR");
  GDALSetCacheMax64(kGdalCacheBytes);
  GDALRegister_GTiff();
  GDALRegister_netCDF();
}

absl::StatusOr<std::unique_ptr<Source>> Source::Open(std::string name, std::string_view bytes,
                                                     const v1::AddLayerRequest& settings) {
  const std::string_view extension = ExtensionFor(bytes);
  if (extension.empty()) {
    return Refuse(
        "RASTER_FORMAT_UNSUPPORTED", name,
        " is neither GeoTIFF nor NetCDF. Unpack it, or convert it with: gdal_translate IN OUT.tif");
  }
  auto source =
      absl::WrapUnique(new Source(std::move(name), absl::StrCat("/vsimem/upload", extension)));
  auto* const data = reinterpret_cast<GByte*>(const_cast<char*>(bytes.data()));  // It only reads.
  VSIFCloseL(VSIFileFromMemBuffer(source->path_.c_str(), data, bytes.size(), /*bTakeOwnership=*/0));
  ABSL_RETURN_IF_ERROR(source->OpenDataset(source->path_));
  if (extension == ".nc") {
    ABSL_RETURN_IF_ERROR(source->ChooseVariable(settings.variable()));
  } else if (!settings.variable().empty()) {
    return Refuse("VARIABLE_NOT_FOUND", source->name_,
                  " is a GeoTIFF, which has bands. Use --band.");
  }
  if (GDALGetRasterCount(source->dataset_) == 0) return source->Unreadable();
  return source;
}

Source::~Source() {
  GDALClose(dataset_);
  VSIUnlink(path_.c_str());
}

Source::Handle Source::band(int number) const { return GDALGetRasterBand(dataset_, number); }

absl::Status Source::OpenDataset(const std::string& path) {
  // The range is applied later, where the user can override it.
  constexpr std::array<const char*, 2> kOptions = {"@HONOUR_VALID_RANGE=NO", nullptr};
  GDALClose(dataset_);
  CPLErrorReset();
  dataset_ = GDALOpenEx(path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr,
                        kOptions.data(), nullptr);
  return dataset_ == nullptr ? Unreadable() : absl::OkStatus();
}

absl::Status Source::ChooseVariable(std::string_view wanted) {
  const bool is_open = GDALGetRasterCount(dataset_) > 0;  // It is, if it is the only one.
  std::vector<std::string> variables = VariablesOf(dataset_);
  if (is_open) variables = {std::string(MetadataOf(band(1), "NETCDF_VARNAME"))};
  if (variables.empty()) return Refuse("RASTER_UNREADABLE", name_, " holds no grid.");
  std::vector<std::string> choices;
  for (const std::string& variable : variables) {
    choices.push_back(Excerpt(variable));
    if (variable_ != wanted && absl::EqualsIgnoreCase(variable, wanted)) variable_ = variable;
    if (wanted.empty() && variables.size() == 1) variable_ = variable;
  }
  if (variable_.empty()) {
    return Refuse(wanted.empty() ? "VARIABLE_REQUIRED" : "VARIABLE_NOT_FOUND", name_,
                  " has these variables: ", ListChoices(choices), ". Choose one with --variable.");
  }
  return is_open ? absl::OkStatus()
                 : OpenDataset(absl::StrCat("NETCDF:\"", path_, "\":", variable_));
}

absl::StatusOr<std::vector<Slice>> Source::ChooseSlices(const v1::AddLayerRequest& settings) const {
  std::vector<Slice> slices;
  for (int number = 1; number <= GDALGetRasterCount(dataset_); ++number) {
    if (GDALGetRasterColorInterpretation(band(number)) == GCI_AlphaBand && number > 1) continue;
    slices.push_back({0, number, name_, Excerpt(GDALGetDescription(band(number)))});
  }
  if (!settings.band().empty()) {
    ABSL_ASSIGN_OR_RETURN(slices, ChooseBand(slices, settings.band()));
  }
  const std::vector<std::string> axes = ItemsOf(MetadataOf(dataset_, "NETCDF_DIM_EXTRA"));
  for (const std::string& axis : axes) {
    if (absl::StrContainsIgnoreCase(MetadataOf(dataset_, axis + "#units"), " since ")) {
      ReadTimes(axis, slices);
    } else if (settings.band().empty() && !absl::StrContainsIgnoreCase(axis, "time") &&
               !absl::StrContainsIgnoreCase(axis, "month") &&
               (axes.size() > 1 || settings.has_level() ||
                (settings.dates().empty() && settings.timing() != v1::Layer::TIMING_MONTHLY))) {
      ABSL_RETURN_IF_ERROR(ChooseLevel(*this, axis, settings, slices));
    }
  }
  return slices;
}

void Source::ReadTimes(const std::string& axis, std::vector<Slice>& slices) const {
  const auto attribute = [&](std::string_view name) { return absl::StrCat(axis, "#", name); };
  const bool climatology = !MetadataOf(dataset_, attribute("climatology")).empty() ||
                           !MetadataOf(dataset_, attribute("modulo")).empty();
  const std::vector<double> times = NumbersOf(dataset_, "NETCDF_DIM_" + axis + "_VALUES");
  // Some models stamp a month's mean with the first moment of the next.
  const std::string bounds(MetadataOf(dataset_, attribute("bounds")));
  const std::vector<TimeBounds> periods =
      bounds.empty() ? std::vector<TimeBounds>() : ReadTimeBounds(path_, bounds);
  std::map<double, TimeBounds> period_of;
  for (size_t i = 0; i < times.size() && periods.size() == times.size(); ++i) {
    period_of[times[i]] = periods[i];
  }
  const auto decode = [&](double value) {
    return DecodeCfTime(value, MetadataOf(dataset_, attribute("units")),
                        MetadataOf(dataset_, attribute("calendar")));
  };
  for (Slice& slice : slices) {
    const std::vector<double> value = NumbersOf(band(slice.band), "NETCDF_DIM_" + axis);
    if (value.empty()) continue;
    if (const auto period = period_of.find(value[0]); period != period_of.end()) {
      const auto [start, end] = period->second;
      if (const auto time = decode(start)) slice.stamp = {*time, Stamp::Kind::kStart, decode(end)};
    } else if (const auto time = decode(value[0])) {
      slice.stamp = {*time, Stamp::Kind::kMoment};
    }
    slice.climatology = climatology;
  }
}

absl::Status Source::Unreadable() const {
  const std::string cause = absl::StrReplaceAll(CPLGetLastErrorMsg(), {{path_, name_}});
  return Refuse("RASTER_UNREADABLE", "Cannot read ", name_,
                ". It is damaged or cut short, or keeps its values in other files, which are never "
                "opened. Fetch it again, or rewrite it with gdal_translate.",
                cause.empty() ? "" : " GDAL says: ", Excerpt(cause, 300));
}

std::string_view MetadataOf(Source::Handle object, const std::string& key) {
  const char* const text = GDALGetMetadataItem(object, key.c_str(), nullptr);
  return text == nullptr ? "" : text;
}

std::vector<double> NumbersOf(Source::Handle object, const std::string& key) {
  std::vector<double> numbers;
  for (const std::string& item : ItemsOf(MetadataOf(object, key))) {
    if (!absl::SimpleAtod(item, &numbers.emplace_back())) return {};
  }
  return numbers;
}

}  // namespace misa::habitat

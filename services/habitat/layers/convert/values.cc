#include "services/habitat/layers/convert/values.h"

#include <gdal.h>

#include <algorithm>
#include <vector>

namespace misa::habitat {
namespace {

constexpr int kWindowColumnCount = 64 * kTileSide;
constexpr size_t kMaxTalliedCodes = 2000;
constexpr double kMaxMagnitude = 1e30;  // Anything beyond is some format's mark for no data.

struct Decoding {
  bool InRange(double stored) const { return stored >= min && stored <= max; }

  // Whatever the range.
  float Decode(double stored) const {
    const double value = stored * scale + offset;
    const bool valid =
        std::abs(value) < kMaxMagnitude && std::ranges::find(marks, stored) == marks.end();
    return valid ? static_cast<float>(value) : NAN;
  }

  double scale = 1;
  double offset = 0;
  double min = -kMaxMagnitude;
  double max = kMaxMagnitude;
  std::vector<double> marks;
};

void ReadValidRange(GDALRasterBandH band, Decoding& decoding) {
  std::vector<double> range = NumbersOf(band, "valid_range");
  if (range.size() != 2) range = {decoding.min, decoding.max};
  for (const double min : NumbersOf(band, "valid_min")) range[0] = min;
  for (const double max : NumbersOf(band, "valid_max")) range[1] = max;
  const double scale = GDALGetRasterScale(band, nullptr);
  // The conventions want stored numbers, but a fraction beside packed integers must be a value.
  if (GDALDataTypeIsInteger(GDALGetRasterDataType(band)) && scale > 0 &&
      (range[0] != std::floor(range[0]) || range[1] != std::floor(range[1]))) {
    for (double& bound : range)
      bound = std::round((bound - GDALGetRasterOffset(band, nullptr)) / scale);
  }
  if (!(range[0] <= range[1])) return;
  decoding.min = range[0];
  decoding.max = range[1];
}

Decoding ReadDecoding(GDALRasterBandH band, const v1::AddLayerRequest& settings) {
  const double scale = settings.has_scale() ? settings.scale() : 1;
  Decoding decoding = {.scale = GDALGetRasterScale(band, nullptr) * scale,
                       .offset = GDALGetRasterOffset(band, nullptr) * scale + settings.offset(),
                       .marks = NumbersOf(band, "missing_value")};
  decoding.marks.insert(decoding.marks.end(), settings.no_data_values().begin(),
                        settings.no_data_values().end());
  int has_mark = 0;
  const double mark = GDALGetRasterNoDataValue(band, &has_mark);
  if (has_mark != 0) decoding.marks.push_back(mark);
  ReadValidRange(band, decoding);
  if (settings.has_valid_min()) decoding.min = settings.valid_min();
  if (settings.has_valid_max()) decoding.max = settings.valid_max();
  if (GDALGetRasterDataType(band) == GDT_Float32) {
    const auto round = [](double& number) {
      if (std::abs(number) <= kMaxMagnitude) number = static_cast<float>(number);
    };
    std::ranges::for_each(decoding.marks, round);
    round(decoding.min);
    round(decoding.max);
  }
  return decoding;
}

struct Window {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

// Cells under the file's mask become NaN.
bool ReadWindow(GDALRasterBandH band, const Window& window, std::vector<double>& stored) {
  const auto read = [&](GDALRasterBandH from, void* cells, GDALDataType type) {
    return GDALRasterIO(from, GF_Read, window.left, window.top, window.width, window.height, cells,
                        window.width, window.height, type, 0, 0) == CE_None;
  };
  stored.resize(window.width * window.height);
  if (!read(band, stored.data(), GDT_Float64)) return false;
  if ((GDALGetMaskFlags(band) & GMF_PER_DATASET) == 0) return true;
  std::vector<uint8_t> mask(stored.size());
  if (!read(GDALGetMaskBand(band), mask.data(), GDT_Byte)) return false;
  for (size_t i = 0; i < mask.size(); ++i) {
    if (mask[i] == 0) stored[i] = NAN;
  }
  return true;
}

absl::Status WriteWindow(const Window& window, const std::vector<double>& stored,
                         const Decoding& decoding, TileWriter& writer, Tally& tally) {
  for (int left = 0; left < window.width; left += kTileSide) {
    Tile tile(kTileCellCount, NAN);
    for (int row = 0; row < window.height; ++row) {
      for (int column = 0; column < std::min(kTileSide, window.width - left); ++column) {
        const double number = stored[row * window.width + left + column];
        const float value = decoding.Decode(number);
        if (std::isnan(value)) continue;
        if (!decoding.InRange(number)) {
          ++tally.out_of_range_count;
          continue;
        }
        tile[row * kTileSide + column] = value;
        tally.Add(number, value);
      }
    }
    ABSL_RETURN_IF_ERROR(writer.Add(tile));
  }
  return absl::OkStatus();
}

}  // namespace

void Tally::Add(double stored, float value) {
  ++value_count;
  min_value = std::min(min_value, value);
  max_value = std::max(max_value, value);
  all_whole = all_whole && value == std::floor(value);
  if (all_whole && codes.size() < kMaxTalliedCodes) codes.insert(value);
  if (stored < lowest[1] && stored != lowest[0]) {
    lowest = {std::min(stored, lowest[0]), std::max(stored, lowest[0])};
  }
  if (stored > highest[1] && stored != highest[0]) {
    highest = {std::max(stored, highest[0]), std::min(stored, highest[0])};
  }
}

std::optional<double> Tally::FindStrayMark() const {
  constexpr auto kUsualMarks =
      std::to_array<double>({-999999, -99999, -32768, -32767, -9999, -3000, -999, -99, 255, 999,
                             9999, 32767, 65535, 99999, 999999});
  const auto strays = [&](const std::array<double, 2>& end, double other_end) {
    return std::ranges::count(kUsualMarks, end[0]) > 0 &&
           std::abs(end[0] - end[1]) > std::abs(end[1] - other_end) / 2;
  };
  if (strays(lowest, highest[0])) return lowest[0];
  if (strays(highest, lowest[0])) return highest[0];
  return std::nullopt;
}

absl::Status WriteBand(const Source& source, int band_number, const v1::AddLayerRequest& settings,
                       TileWriter& writer, Tally& tally) {
  GDALRasterBandH band = source.band(band_number);
  if (GDALDataTypeIsComplex(GDALGetRasterDataType(band))) {
    return Refuse("RASTER_FORMAT_UNSUPPORTED", source.name(),
                  " holds complex numbers. Take a part of them with gdal_translate.");
  }
  const Decoding decoding = ReadDecoding(band, settings);
  if (GDALGetRasterScale(band, nullptr) != 1 || GDALGetRasterOffset(band, nullptr) != 0) {
    tally.packed = true;
  }
  const int width = GDALGetRasterBandXSize(band);
  const int height = GDALGetRasterBandYSize(band);
  std::vector<double> stored;
  for (int top = 0; top < height; top += kTileSide) {
    for (int left = 0; left < width; left += kWindowColumnCount) {
      const Window window = {left, top, std::min(kWindowColumnCount, width - left),
                             std::min(kTileSide, height - top)};
      if (!ReadWindow(band, window, stored)) return source.Unreadable();
      ABSL_RETURN_IF_ERROR(WriteWindow(window, stored, decoding, writer, tally));
    }
  }
  return absl::OkStatus();
}

}  // namespace misa::habitat

#include "common/geo/geotiff.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace misa::geo {
namespace {

static_assert(std::endian::native == std::endian::little, "The file says that it is.");

constexpr size_t kMaxValueCount = 1 << 29;
constexpr size_t kStripValueCount = 1 << 16;

// The tags of TIFF 6.0 and OGC GeoTIFF 1.1, and two of GDAL's.
enum class Tag : uint16_t {
  kImageWidth = 256,
  kImageLength = 257,
  kBitsPerSample = 258,
  kCompression = 259,
  kPhotometricInterpretation = 262,
  kStripOffsets = 273,
  kSamplesPerPixel = 277,
  kRowsPerStrip = 278,
  kStripByteCounts = 279,
  kPlanarConfiguration = 284,
  kExtraSamples = 338,
  kSampleFormat = 339,
  kModelPixelScale = 33550,
  kModelTiepoint = 33922,
  kGeoKeyDirectory = 34735,
  kGdalMetadata = 42112,
  kGdalNoData = 42113,
};

constexpr uint16_t kDeflate = 8;
constexpr uint16_t kBlackIsZero = 1;
constexpr uint16_t kBandByBand = 2;
constexpr uint16_t kFloatingPoint = 3;

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

struct Field {
  uint16_t type = 0;
  size_t count = 0;
  std::string bytes;
};

Field Text(std::string_view text) { return {2, text.size() + 1, std::string(text) + '\0'}; }
Field Shorts(const std::vector<uint16_t>& list) { return {3, list.size(), BytesOf(list)}; }
Field Longs(const std::vector<uint32_t>& list) { return {4, list.size(), BytesOf(list)}; }
Field Doubles(const std::vector<double>& list) { return {12, list.size(), BytesOf(list)}; }

// Returns where the bytes start, which TIFF wants to be even.
uint32_t AppendAligned(std::string_view bytes, std::string& file) {
  file.resize(file.size() + file.size() % 2);
  file += bytes;
  return file.size() - bytes.size();
}

absl::StatusOr<std::string> Deflate(const float* values, size_t count) {
  uLongf size = compressBound(count * sizeof(float));
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(values), count * sizeof(float),
                Z_BEST_SPEED) != Z_OK) {
    return absl::InternalError("Cannot compress a GeoTIFF.");
  }
  packed.resize(size);
  return packed;
}

std::string EscapeXml(std::string_view text) {
  return absl::StrReplaceAll(text,
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// GDAL unescapes an item's text twice.
std::string MetadataXml(const LatLngGrid& grid) {
  std::string xml = "<GDALMetadata>";
  for (const auto& [name, text] : grid.metadata) {
    absl::StrAppend(&xml, R"(<Item name=")", EscapeXml(name), R"(">)", EscapeXml(EscapeXml(text)),
                    "</Item>");
  }
  for (size_t band = 0; band < grid.band_names.size(); ++band) {
    absl::StrAppend(&xml, R"(<Item name="DESCRIPTION" role="description" sample=")", band, R"(">)",
                    EscapeXml(EscapeXml(grid.band_names[band])), "</Item>");
  }
  return xml + "</GDALMetadata>";
}

std::map<Tag, Field> DescribeGrid(const LatLngGrid& grid, uint16_t band_count) {
  std::map<Tag, Field> fields = {
      {Tag::kImageWidth, Longs({static_cast<uint32_t>(grid.column_count)})},
      {Tag::kImageLength, Longs({static_cast<uint32_t>(grid.row_count)})},
      {Tag::kBitsPerSample, Shorts(std::vector<uint16_t>(band_count, 32))},
      {Tag::kCompression, Shorts({kDeflate})},
      {Tag::kPhotometricInterpretation, Shorts({kBlackIsZero})},
      {Tag::kSamplesPerPixel, Shorts({band_count})},
      {Tag::kPlanarConfiguration, Shorts({kBandByBand})},
      {Tag::kSampleFormat, Shorts(std::vector<uint16_t>(band_count, kFloatingPoint))},
      {Tag::kModelPixelScale, Doubles({grid.cell_degrees, grid.cell_degrees, 0})},
      {Tag::kModelTiepoint, Doubles({0, 0, 0, grid.west, grid.north, 0})},
      // Three keys: the model is geographic, a pixel is an area, and the system is EPSG:4326.
      {Tag::kGeoKeyDirectory, Shorts({1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326})},
      {Tag::kGdalMetadata, Text(MetadataXml(grid))},
      {Tag::kGdalNoData, Text("nan")}};
  if (band_count > 1) fields[Tag::kExtraSamples] = Shorts(std::vector<uint16_t>(band_count - 1));
  return fields;
}

void AppendDirectory(const std::map<Tag, Field>& fields, std::string& file) {
  std::string directory = Shorts({static_cast<uint16_t>(fields.size())}).bytes;
  for (const auto& [tag, field] : fields) {
    // A value that fits stands in the place of its offset.
    std::string value =
        field.bytes.size() <= 4 ? field.bytes : Longs({AppendAligned(field.bytes, file)}).bytes;
    value.resize(4);
    directory += Shorts({static_cast<uint16_t>(tag), field.type}).bytes;
    directory += Longs({static_cast<uint32_t>(field.count)}).bytes + value;
  }
  directory += Longs({0}).bytes;  // No other follows.
  const uint32_t offset = AppendAligned(directory, file);
  file.replace(4, 4, Longs({offset}).bytes);
}

}  // namespace

absl::StatusOr<std::string> EncodeGeoTiff(const LatLngGrid& grid) {
  const size_t width = std::max(grid.column_count, 0);
  const size_t height = std::max(grid.row_count, 0);
  const size_t band_count = width * height == 0 ? 0 : grid.values.size() / (width * height);
  if (band_count == 0 || band_count > UINT16_MAX || grid.values.size() >= kMaxValueCount ||
      band_count * width * height != grid.values.size()) {
    return absl::InternalError("A GeoTIFF's values must fill its bands, in less than 2 GiB.");
  }
  const uint32_t strip_rows = std::clamp<size_t>(kStripValueCount / width, 1, height);
  std::string file("II*\0\0\0\0\0", 8);
  std::vector<uint32_t> offsets;
  std::vector<uint32_t> sizes;
  for (size_t band = 0; band < band_count; ++band) {
    for (size_t row = 0; row < height; row += strip_rows) {
      ABSL_ASSIGN_OR_RETURN(const std::string strip,
                            Deflate(&grid.values[(band * height + row) * width],
                                    std::min<size_t>(strip_rows, height - row) * width));
      offsets.push_back(AppendAligned(strip, file));
      sizes.push_back(strip.size());
    }
  }
  std::map<Tag, Field> fields = DescribeGrid(grid, band_count);
  fields[Tag::kRowsPerStrip] = Longs({strip_rows});
  fields[Tag::kStripOffsets] = Longs(offsets);
  fields[Tag::kStripByteCounts] = Longs(sizes);
  AppendDirectory(fields, file);
  return file;
}

}  // namespace misa::geo

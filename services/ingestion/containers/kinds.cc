#include "services/ingestion/containers/kinds.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace misa::ingestion {
namespace {

using std::string_view_literals::operator""sv;

struct Signature {
  std::string_view bytes;
  FileKind kind;
  size_t offset = 0;
  std::string_view refusal;
};

constexpr std::string_view kIsPicture = "it is a picture or a document. Import the tag's data.";
constexpr std::string_view kIsFromR = "it is R's own format. Save the table with write.csv().";
constexpr std::string_view kIsBinary =
    "it is in a binary format that MISA does not read. Export it as CSV from the program that made "
    "it.";

constexpr auto kSignatures = std::to_array<Signature>({
    {"\x1f\x8b", FileKind::kGzip},
    {"1AY&SY", FileKind::kCompressed, 4},
    {"\xfd\x37zXZ", FileKind::kCompressed},
    {"\x28\xb5\x2f\xfd", FileKind::kCompressed},
    {"PK\x03\x04", FileKind::kArchive},
    {"PK\x05\x06", FileKind::kArchive},
    {"7z\xbc\xaf", FileKind::kArchive},
    {"ustar\0"sv, FileKind::kArchive, 257},
    {"ustar  \0"sv, FileKind::kArchive, 257},
    {"PAR1\x15", FileKind::kParquet},
    {"SQLite format 3\0"sv, FileKind::kGeoPackage},
    {"\0\0\x27\x0a"sv, FileKind::kShapefilePart},
    {"\xff\xfe<\0?\0"sv, FileKind::kXml},
    {"\xfe\xff\0<\0?"sv, FileKind::kXml},
    {"\xd0\xcf\x11\xe0", FileKind::kForeign, 0,
     "it is an old Excel workbook, or one with a password. Save it as xlsx or CSV, with none."},
    {"Rar!\x1a", FileKind::kForeign, 0, "it is a RAR archive. Unpack it, and import the folder."},
    {"X\n\0\0"sv, FileKind::kForeign, 0, kIsFromR},
    {"\nX\n\0\0"sv, FileKind::kForeign, 4, kIsFromR},
    {"%PDF-", FileKind::kForeign, 0, kIsPicture},
    {"\x89PNG", FileKind::kForeign, 0, kIsPicture},
    {"\xff\xd8\xff", FileKind::kForeign, 0, kIsPicture},
    {"GIF89a", FileKind::kForeign, 0, kIsPicture},
});

constexpr auto kShapefileEndings =
    std::to_array<std::string_view>({".shp", ".shx", ".dbf", ".prj", ".cpg"});
constexpr auto kClutterEndings = std::to_array<std::string_view>(
    {".sbn", ".sbx", ".qix", ".fix", ".qpj", ".qmd", ".qml", ".shp.xml", ".aux.xml", ".gpkg-shm",
     "/thumbs.db", "/desktop.ini"});
constexpr auto kClutterPlaces = std::to_array<std::string_view>({"/.", "/~$", "/__MACOSX/"});
constexpr auto kXmlStarts = std::to_array<std::string_view>({"<?", "<!", "<gpx", "<kml", "<html"});

std::string_view LastPartOf(std::string_view name) { return name.substr(name.rfind('/') + 1); }

FileKind KindOfText(std::string_view text) {
  absl::ConsumePrefix(&text, "\xef\xbb\xbf");
  text = absl::StripLeadingAsciiWhitespace(text);
  if (std::ranges::any_of(kXmlStarts,
                          [&](auto it) { return absl::StartsWithIgnoreCase(text, it); })) {
    return FileKind::kXml;
  }
  if (absl::ConsumePrefix(&text, "[") || absl::ConsumePrefix(&text, "\x1e")) {
    text = absl::StripLeadingAsciiWhitespace(text);
  }
  return text.starts_with('{') ? FileKind::kJson : FileKind::kText;
}

}  // namespace

Recognition Recognise(std::string_view name, std::string_view head) {
  head = head.substr(0, kHeadBytes);
  const auto ends_with = [&](std::string_view end) { return absl::EndsWithIgnoreCase(name, end); };
  if (std::ranges::any_of(kClutterEndings, ends_with) ||
      std::ranges::any_of(kClutterPlaces, [&](auto it) { return absl::StrContains(name, it); })) {
    return {FileKind::kClutter};
  }
  for (const auto& [bytes, kind, offset, refusal] : kSignatures) {
    if (head.substr(std::min(offset, head.size())).starts_with(bytes)) return {kind, refusal};
  }
  if (std::ranges::any_of(kShapefileEndings, ends_with)) return {FileKind::kShapefilePart};
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) return {};
  // UTF-16 without a mark has zeros too, but hardly three in a row.
  if (absl::StrContains(head, "\0\0\0"sv)) return {FileKind::kForeign, kIsBinary};
  return {KindOfText(head)};
}

std::string ExtensionOf(std::string_view name) {
  return absl::AsciiStrToLower(LastPartOf(name).substr(StemOf(name).size()));
}

std::string_view StemOf(std::string_view name) {
  const std::string_view last = LastPartOf(name);
  return last.substr(0, last.rfind('.'));
}

}  // namespace misa::ingestion

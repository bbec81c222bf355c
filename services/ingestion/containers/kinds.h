// Tells what a file is. Its bytes decide, and its name only for the parts of a shapefile.

#ifndef MISA_SERVICES_INGESTION_CONTAINERS_KINDS_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_KINDS_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace misa::ingestion {

enum class FileKind {
  kText,  // Whatever is nothing else.
  kGzip,
  kCompressed,  // With bzip2, xz or zstd.
  kArchive,     // Zip, which KMZ and xlsx are too, tar or 7z.
  kXml,
  kJson,
  kParquet,
  kGeoPackage,
  kShapefilePart,
  kClutter,  // What programs leave beside data, such as indexes and .DS_Store.
  kForeign,  // A format that MISA does not read.
};

struct Recognition {
  FileKind kind = FileKind::kText;
  std::string_view refusal;  // For kForeign, the cause as FileError() takes it.
};

inline constexpr size_t kHeadBytes = 512;

// `head` is the first kHeadBytes at least, or else the whole file.
Recognition Recognise(std::string_view name, std::string_view head);

// Stands for the name of a file that came with none, in the names of its parts.
inline constexpr std::string_view kNamelessUpload = "upload";

// Of "a/b.c.CSV", these are ".csv" and "b.c".
std::string ExtensionOf(std::string_view name);
std::string_view StemOf(std::string_view name);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_KINDS_H_

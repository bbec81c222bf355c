#include "services/ingestion/containers/convert/archives.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/match.h"

#include "services/ingestion/containers/convert/packed.h"
#include "services/ingestion/containers/convert/workbook.h"
#include "services/ingestion/containers/convert/xml.h"
#include "services/ingestion/containers/kinds.h"

namespace misa::ingestion {
namespace {

absl::Status SendMember(PackedFiles& files, std::string_view name, Receiver& receiver) {
  ABSL_RETURN_IF_ERROR(receiver.StartFile(name));
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const std::string_view piece, files.Read());
    if (piece.empty()) return absl::OkStatus();
    ABSL_RETURN_IF_ERROR(receiver.Add(piece));
  }
}

absl::Status ReadPackedWorkbook(const SourceFile& file, int64_t& allowance_bytes,
                                Receiver& receiver) {
  const auto read_part = [&](std::string_view part, XmlVisitor visit) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(PackedFiles files, PackedFiles::OpenArchive(file, allowance_bytes));
    do {
      ABSL_ASSIGN_OR_RETURN(const bool found, files.Next());
      if (!found) return Damaged(file.name, "workbook", absl::StrCat("it lacks ", part));
    } while (!absl::EqualsIgnoreCase(files.name(), part));
    return ReadXml(file.name, "workbook", [&] { return files.Read(); }, visit);
  };
  return ReadWorkbook(file.name, read_part, receiver);
}

}  // namespace

absl::Status ReadArchive(const SourceFile& file, int64_t& allowance_bytes, Receiver& receiver) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<std::string> names,
                        PackedFiles::List(file, allowance_bytes));
  const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  if (has(kWorkbookPart)) return ReadPackedWorkbook(file, allowance_bytes, receiver);
  if (has("[Content_Types].xml") || (has("mimetype") && has("content.xml"))) {
    return receiver.Skip(file.name,
                         "it is an office document other than xlsx. Save it as xlsx or CSV.");
  }
  if (names.empty()) return receiver.Skip(file.name, "the archive is empty. Check the download.");

  const bool is_kmz = has("doc.kml") || ExtensionOf(file.name) == ".kmz";
  const bool has_one_kml = std::ranges::count(names, ".kml", ExtensionOf) == 1;
  ABSL_ASSIGN_OR_RETURN(PackedFiles files, PackedFiles::OpenArchive(file, allowance_bytes));
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const bool found, files.Next());
    if (!found) return absl::OkStatus();
    const std::string extension = ExtensionOf(files.name());
    if (is_kmz && (extension == ".png" || extension == ".jpg" || extension == ".gif")) continue;
    // A file's name may have to name the animal, and "doc" would not.
    const bool is_whole = has_one_kml && files.name() == "doc.kml";
    const std::string name = is_whole ? std::string(file.name) : PartName(file.name, files.name());
    ABSL_RETURN_IF_ERROR(SendMember(files, name, receiver));
  }
}

absl::Status ReadCompressed(const SourceFile& file, int64_t& allowance_bytes, Receiver& receiver) {
  ABSL_ASSIGN_OR_RETURN(PackedFiles files, PackedFiles::OpenStream(file, allowance_bytes));
  ABSL_RETURN_IF_ERROR(files.Next().status());
  const std::string extension = ExtensionOf(file.name);
  std::string_view name = file.name;
  if (extension == ".bz2" || extension == ".xz" || extension == ".zst") {
    name.remove_suffix(extension.size());
  }
  return SendMember(files, name, receiver);
}

}  // namespace misa::ingestion

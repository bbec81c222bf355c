#ifndef MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PACKED_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PACKED_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/containers/convert/source.h"

struct archive;  // NOLINT(readability-identifier-naming): libarchive names it.

namespace misa::ingestion {

// Walks the plain files of a zip, tar or 7z archive, or the one of a compressed stream. Links and
// devices are passed over, and nothing is written to disk.
class PackedFiles {
 public:
  // All that is read is taken off `allowance_bytes`, which must outlive it, and may not exceed it.
  static absl::StatusOr<PackedFiles> OpenArchive(const SourceFile& file, int64_t& allowance_bytes);
  static absl::StatusOr<PackedFiles> OpenStream(const SourceFile& file, int64_t& allowance_bytes);

  // The names in an archive. Fails at once if the sizes that it states pass the allowance.
  static absl::StatusOr<std::vector<std::string>> List(const SourceFile& file,
                                                       int64_t allowance_bytes);

  // False after the last.
  absl::StatusOr<bool> Next();

  // With forward slashes, and no "." or "..".
  const std::string& name() const { return name_; }

  // The current file's next piece, valid until the next call. It is empty at the end.
  absl::StatusOr<std::string_view> Read();

 private:
  struct Free {
    void operator()(archive* handle) const;
  };

  PackedFiles(std::string_view file, int64_t& allowance_bytes);
  absl::Status Start(std::string_view bytes);
  absl::Status Fault() const;

  std::string_view file_;
  int64_t* allowance_bytes_;
  std::unique_ptr<archive, Free> archive_;
  std::string name_;
  int64_t stated_size_ = 0;
  std::string buffer_;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_CONVERT_PACKED_H_

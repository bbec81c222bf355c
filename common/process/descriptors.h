// Files by their descriptors. These set errno, so that a caller can say what a full disk means.

#ifndef MISA_COMMON_PROCESS_DESCRIPTORS_H_
#define MISA_COMMON_PROCESS_DESCRIPTORS_H_

#include <filesystem>
#include <string_view>

namespace misa {

// A file in `directory` that is gone once it is closed, or -1. An empty `directory` is the
// system's place for temporary files.
int CreateNamelessFile(const std::filesystem::path& directory);

// Writes at the descriptor's position.
bool WriteAll(int descriptor, std::string_view bytes);

}  // namespace misa

#endif  // MISA_COMMON_PROCESS_DESCRIPTORS_H_

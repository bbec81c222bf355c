// Where this program's own files are. A build tree has the same shape as an installation.

#ifndef MISA_COMMON_BASE_INSTALLATION_H_
#define MISA_COMMON_BASE_INSTALLATION_H_

#include <filesystem>
#include <system_error>

namespace misa {

// Holds this program and the others.
inline std::filesystem::path ProgramDirectory() {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
}

// Holds their data, such as the web page and the gazetteer.
inline std::filesystem::path ShareDirectory() {
  return ProgramDirectory().parent_path() / "share" / "misa";
}

}  // namespace misa

#endif  // MISA_COMMON_BASE_INSTALLATION_H_

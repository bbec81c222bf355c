// Reads the kernel's small files. One that is absent, closed to us or malformed has no value.

#ifndef MISA_COMMON_DEVICE_SYSFS_H_
#define MISA_COMMON_DEVICE_SYSFS_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace misa::sysfs {

// Without white space around it. Empty if there is no value.
std::string ReadText(const std::filesystem::path& file);

// Decimal, or hexadecimal after "0x".
std::optional<int64_t> ReadNumber(const std::filesystem::path& file);

// A file with a "name number" pair on each line.
using Properties = absl::flat_hash_map<std::string, uint64_t>;
Properties ReadProperties(const std::filesystem::path& file);

// The entries whose names start with `prefix`, with "2" before "10".
std::vector<std::filesystem::path> List(const std::filesystem::path& directory,
                                        std::string_view prefix = "");

struct PciDevice {
  std::string address;  // "0000:05:00.0".
  int64_t vendor_id = 0;
  int64_t device_id = 0;
  int64_t class_code = 0;
  std::string driver;  // Empty if none is bound.
  std::filesystem::path directory;
};

// By address. `root` is /sys, or a copy of it.
std::vector<PciDevice> ListPciDevices(const std::filesystem::path& root);

}  // namespace misa::sysfs

#endif  // MISA_COMMON_DEVICE_SYSFS_H_

// What `misa doctor` reads of a machine, its GPUs apart.

#ifndef MISA_CLI_DOCTOR_MACHINE_H_
#define MISA_CLI_DOCTOR_MACHINE_H_

#include <filesystem>
#include <string_view>

#include "misa/v1/doctor.pb.h"

namespace misa::cli {

// From the text of /proc/cpuinfo and /proc/meminfo.
v1::MachineReport::Cpu ParseCpu(std::string_view cpuinfo);
v1::MachineReport::Space ParseMemory(std::string_view meminfo);

// The directory need not exist yet.
v1::MachineReport::Space ReadDisk(const std::filesystem::path& data_directory);

v1::MachineReport::Npu ReadNpu(const std::filesystem::path& sysfs_root);

}  // namespace misa::cli

#endif  // MISA_CLI_DOCTOR_MACHINE_H_

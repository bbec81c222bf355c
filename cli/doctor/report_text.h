#ifndef MISA_CLI_DOCTOR_REPORT_TEXT_H_
#define MISA_CLI_DOCTOR_REPORT_TEXT_H_

#include <string>

#include "misa/v1/doctor.pb.h"

namespace misa::cli {

// The report as people read it.
std::string ToText(const v1::MachineReport& report);

}  // namespace misa::cli

#endif  // MISA_CLI_DOCTOR_REPORT_TEXT_H_

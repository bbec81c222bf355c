// Values as people read them, and the ways out to the terminal.

#ifndef MISA_COMMON_CONSOLE_FORMAT_H_
#define MISA_COMMON_CONSOLE_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "google/protobuf/message.h"
#include "google/protobuf/timestamp.pb.h"

#include "common/base/status.h"

namespace misa::console {

std::string Count(int64_t count);                         // "70,154".
std::string Count(int64_t count, std::string_view noun);  // "1 animal", "2 fixes".
std::string Measure(double value);                        // "0.42", "7.3", "1,250".
std::string Percent(double share);                        // "80%".

std::string Date(const google::protobuf::Timestamp& time);     // "2024-09-01".
std::string Minute(const google::protobuf::Timestamp& time);   // "2024-09-01 12:00".
std::string Instant(const google::protobuf::Timestamp& time);  // RFC 3339, exact, for typing back.

// Replaces control characters other than line ends, so that a name cannot steer the terminal.
std::string Printable(std::string_view text);

// Quotes a word, if need be, for a command that the user may paste into a shell.
std::string ShellWord(std::string_view word);

// Writes "`misa ..." the way that this program was started, such as "`./run ...".
std::string WithOwnCommand(std::string_view text);

// Writes Printable(WithOwnCommand(line)) and a line end to standard output, or to standard error.
void Say(std::string_view line = "");
void Warn(std::string_view line);

absl::Status PrintJson(const google::protobuf::Message& message);

// Prints the error, if there is one, and returns the process's exit code.
int Conclude(const absl::Status& status);

}  // namespace misa::console

#endif  // MISA_COMMON_CONSOLE_FORMAT_H_

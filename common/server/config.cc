#include "common/server/config.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

#include "common/base/files.h"

namespace misa {
namespace {

// Unlike hardware_concurrency(), this obeys taskset and a container's cpuset.
int UsableCoreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

absl::StatusOr<ServiceConfig> ServiceConfig::FromEnvironment(std::string_view name) {
  ServiceConfig config;
  config.name = name;
  config.listen_address = TextSetting("MISA_LISTEN_ADDRESS");
  if (config.listen_address.empty()) {
    return InvalidArgument("INVALID_SETTING",
                           "MISA_LISTEN_ADDRESS is not set. To run the whole mesh, use `misa up`.");
  }
  config.metrics_address = TextSetting("MISA_METRICS_ADDRESS");
  config.data_directory = std::filesystem::path(TextSetting("MISA_DATA", "misa-data")) / name;
  ABSL_ASSIGN_OR_RETURN(config.mesh_secret, SecretSetting("MISA_MESH_SECRET"));
  if (config.mesh_secret.empty()) {
    return InvalidArgument("INVALID_SETTING", "Set MISA_MESH_SECRET or MISA_MESH_SECRET_FILE.");
  }
  ABSL_ASSIGN_OR_RETURN(config.thread_count, ThreadCountSetting());
  ABSL_ASSIGN_OR_RETURN(config.drain_timeout, DrainTimeoutSetting());
  return config;
}

std::string TextSetting(const std::string& variable, std::string_view fallback) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment once threads run.
  const char* value = std::getenv(variable.c_str());
  return std::string(value == nullptr || *value == '\0' ? fallback : value);
}

absl::StatusOr<int> NumberSetting(const std::string& variable, int fallback, int min, int max) {
  const std::string text = TextSetting(variable);
  if (text.empty()) return fallback;
  if (int value = 0; absl::SimpleAtoi(text, &value) && value >= min && value <= max) return value;
  return InvalidArgument("INVALID_SETTING", absl::StrCat(variable, " is \"", text,
                                                         "\", but must be a whole number from ",
                                                         min, " to ", max, "."));
}

absl::StatusOr<std::string> SecretSetting(const std::string& variable) {
  const std::string path = TextSetting(variable + "_FILE");
  std::string secret = TextSetting(variable);
  if (!path.empty()) {
    ABSL_ASSIGN_OR_RETURN(secret, ReadFile(path));
  } else if (secret.empty()) {
    return secret;
  }
  absl::StripAsciiWhitespace(&secret);
  // It has to fit in a header.
  if (!secret.empty() && std::ranges::all_of(secret, absl::ascii_isgraph)) return secret;
  return InvalidArgument(
      "INVALID_SETTING",
      absl::StrCat(variable, " must be one word of ASCII letters, digits and punctuation."));
}

absl::StatusOr<int> ThreadCountSetting() {
  return NumberSetting("MISA_THREADS", UsableCoreCount(), 1, 1024);
}

absl::StatusOr<absl::Duration> DrainTimeoutSetting() {
  ABSL_ASSIGN_OR_RETURN(const int seconds, NumberSetting("MISA_DRAIN_SECONDS", 8, 0, 3600));
  return absl::Seconds(seconds);
}

std::string AddressVariable(std::string_view service_name) {
  return absl::StrCat("MISA_", absl::AsciiStrToUpper(service_name), "_ADDRESS");
}

}  // namespace misa

#include "cli/up/demo.h"

#include "absl/strings/str_format.h"

#include "cli/commands/commands.h"
#include "common/base/files.h"
#include "common/track/simulator.h"

namespace misa::cli {

absl::Status ImportDemo(const Session& session) {
  // The comment travels with every export.
  std::string csv = "individual-local-identifier,timestamp,location-lat,location-long,comments\n";
  for (const Track& track : SimulateMigrations({})) {
    for (const Fix& fix : track.fixes) {
      absl::StrAppendFormat(&csv, "%s,%s,%.6f,%.6f,simulated\n", track.animal,
                            absl::FormatTime("%F %T", fix.time, absl::UTCTimeZone()),
                            fix.place.latitude, fix.place.longitude);
    }
  }
  ABSL_ASSIGN_OR_RETURN(const TemporaryDirectory directory, TemporaryDirectory::Create());
  const std::string path = directory.path() / "simulated.csv";
  ABSL_RETURN_IF_ERROR(WriteFile(path, csv));
  return Import(session, {.files = {path}, .simulated = true}).status();
}

}  // namespace misa::cli

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <iostream>
#include <map>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"

#include "cli/arguments.h"
#include "cli/commands/commands.h"
#include "common/base/text.h"
#include "common/console/format.h"
#include "common/console/progress_bar.h"

namespace misa::cli {
namespace {

using console::Count;

constexpr size_t kPieceBytes = 1 << 20;

struct Close {
  void operator()(FILE* file) const { std::fclose(file); }
};

std::vector<std::string> PathsOf(const ImportFlags& flags) {
  std::vector<std::string> paths = flags.references;
  paths.insert(paths.end(), flags.files.begin(), flags.files.end());
  return paths;
}

absl::Status Unreadable(int error_number, const std::string& path) {
  return InvalidArgument("UNREADABLE_FILE",
                         absl::ErrnoToStatus(error_number, "Cannot read " + path).message());
}

// Sends files as one upload, and shows how much of it has gone.
class Uploader {
 public:
  Uploader(rpc::Writer<v1::ImportFilesRequest>& writer, v1::ImportFilesRequest settings,
           console::ProgressBar& bar)
      : writer_(writer), piece_(std::move(settings)), bar_(bar) {}

  absl::Status SendAll(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      std::error_code unknown;  // A pipe has no size.
      const uintmax_t size = std::filesystem::file_size(path, unknown);
      if (!unknown) total_bytes_ += size;
    }
    for (const std::string& path : paths) ABSL_RETURN_IF_ERROR(Send(path));
    piece_.set_finish(true);
    bar_.Update(1, "storing");
    return writer_.Write(piece_);
  }

 private:
  absl::Status Send(const std::string& path) {
    const std::unique_ptr<FILE, Close> file(path == "-" ? fdopen(dup(STDIN_FILENO), "rb")
                                                        : std::fopen(path.c_str(), "rb"));
    if (file == nullptr) return Unreadable(errno, path);
    piece_.set_file_name(path == "-"
                             ? "standard input"
                             : ToValidUtf8(std::filesystem::path(path).filename().native()));
    do {
      std::string& data = *piece_.mutable_data();
      data.resize(kPieceBytes);
      data.resize(std::fread(data.data(), 1, data.size(), file.get()));
      if (std::ferror(file.get()) != 0) return Unreadable(errno, path);
      sent_bytes_ += data.size();
      ABSL_RETURN_IF_ERROR(writer_.Write(piece_));
      piece_.Clear();
      bar_.Update(sent_bytes_ <= total_bytes_ ? sent_bytes_ / (total_bytes_ + 1.0) : 0,
                  absl::StrCat(Count(sent_bytes_ / 1'000'000), " MB sent"));
    } while (std::feof(file.get()) == 0);
    return absl::OkStatus();
  }

  rpc::Writer<v1::ImportFilesRequest>& writer_;
  v1::ImportFilesRequest piece_;
  console::ProgressBar& bar_;
  int64_t total_bytes_ = 0;
  int64_t sent_bytes_ = 0;
};

absl::StatusOr<v1::ImportFilesResponse> Upload(const Session& session, const ImportFlags& flags) {
  if (session.flags.study.empty() && flags.files.front() == "-") {
    return InvalidArgument("STUDY_REQUIRED", "Standard input has no name. Add --study NAME.");
  }
  v1::ImportFilesRequest settings;
  settings.set_study(session.flags.study.empty() ? ToValidUtf8(StudyNameOf(flags.files.front()))
                                                 : session.flags.study);
  settings.set_time_zone(flags.time_zone);
  settings.set_max_speed_kmh(flags.max_speed_kmh);
  settings.set_simulated(flags.simulated);
  settings.set_live(flags.live);
  console::ProgressBar bar("Importing");
  return session.ingestion.Upload<v1::ImportFilesResponse, v1::ImportFilesRequest>(
      session.call, [&](rpc::Writer<v1::ImportFilesRequest>& writer) {
        return Uploader(writer, settings, bar).SendAll(PathsOf(flags));
      });
}

std::string Describe(const v1::ImportFilesResponse& report) {
  const v1::Study& study = report.study();
  std::string text = absl::StrCat("Read ", Count(report.row_count(), "row"), " of ",
                                  Count(report.animal_count(), "animal"), ": ",
                                  Count(report.stored_count(), "new fix"));
  const std::map<std::string, int64_t> set_aside(report.set_aside().begin(),
                                                 report.set_aside().end());
  std::string_view separator = ". Set aside: ";
  for (const auto& [reason, count] : set_aside) {
    absl::StrAppend(&text, std::exchange(separator, ", "), Count(count), " as ", reason);
  }
  text += ".\n";
  if (report.deployment_count() > 0) {
    absl::StrAppend(&text, "The reference data describe ",
                    Count(report.deployment_count(), "deployment"), ".\n");
  }
  for (const v1::SpeedLimit& limit : report.speed_limits()) {
    absl::StrAppend(&text, "Speed limit: ", limit.speed_kmh(), " km/h (", limit.source(), ").\n");
  }
  for (const std::string& warning : report.warnings())
    absl::StrAppend(&text, "Note: ", warning, "\n");
  if (report.changed() && !set_aside.empty()) {
    absl::StrAppend(&text, "To see the rows that were set aside: `misa fixes set-aside --study ",
                    console::ShellWord(study.name()), "`\n");
  }
  return absl::StrCat(text, report.changed() ? "" : "Nothing changed. ", "The study ", Title(study),
                      " has ", Count(study.animal_count(), "animal"), " and ",
                      Count(study.fix_count(), "usable fix"), ".");
}

}  // namespace

absl::Status CheckReadable(const ImportFlags& flags) {
  for (const std::string& path : PathsOf(flags)) {
    if (path != "-" && access(path.c_str(), R_OK) != 0) return Unreadable(errno, path);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ImportFilesResponse> Import(const Session& session, const ImportFlags& flags) {
  ABSL_RETURN_IF_ERROR(CheckReadable(flags));
  ABSL_ASSIGN_OR_RETURN(v1::ImportFilesResponse report, Upload(session, flags));
  ABSL_RETURN_IF_ERROR(session.Show(report, Describe(report)));
  return report;
}

absl::Status Export(const Session& session, const std::vector<std::string>& animals) {
  ABSL_ASSIGN_OR_RETURN(const v1::Study study, session.FindStudy());
  if (study.simulated()) console::Warn("These fixes are simulated.");
  v1::ExportFixesRequest request;
  request.set_study(study.name());
  request.mutable_animals()->Assign(animals.begin(), animals.end());
  return session.ingestion.Stream<v1::ExportFixesResponse>(
      session.call, request, [](const v1::ExportFixesResponse& piece) {
        return std::cout << piece.data() ? absl::OkStatus()
                                         : absl::ErrnoToStatus(errno, "Cannot write the export");
      });
}

}  // namespace misa::cli

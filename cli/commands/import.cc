#include "cli/commands/import.h"

#include <unistd.h>

#include <cerrno>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"

#include "cli/input/arguments.h"
#include "cli/input/files.h"
#include "cli/input/import_files.h"
#include "cli/input/upload.h"
#include "cli/input/usage.h"
#include "common/base/text.h"
#include "common/console/format.h"
#include "common/rpc/study_tracks.h"

namespace misa::cli {
namespace {

using console::Count;

std::vector<std::string> PathsOf(const ImportFlags& flags) {
  std::vector<std::string> paths = flags.references;
  paths.insert(paths.end(), flags.files.begin(), flags.files.end());
  return paths;
}

absl::StatusOr<std::string> ChooseStudy(const Session& session, const ImportFlags& flags) {
  if (!session.flags.study.empty()) return session.flags.study;
  // News is for a study that somebody watches, whatever the download is called.
  if (flags.settings.live()) {
    ABSL_ASSIGN_OR_RETURN(const v1::Study study, session.FindStudy());
    return std::string(study.name());
  }
  if (flags.files.front() == "-") {
    return UsageMistake("STUDY_REQUIRED", "Standard input has no name. Add --study NAME.");
  }
  return ToValidUtf8(StudyNameOf(flags.files.front()));
}

std::string NewStudyNotice(const std::string& study, const v1::ImportFilesRequest& settings) {
  return absl::StrCat(
      settings.dry_run() ? "This would make" : "This made", " a new study, ", study, ".",
      settings.live() ? " Its alerts go to nobody until you use `misa notify add`." : "");
}

absl::StatusOr<v1::ImportFilesResponse> Upload(const Session& session, const std::string& study,
                                               const ImportFlags& flags) {
  v1::ImportFilesRequest settings = flags.settings;
  settings.set_study(study);
  ABSL_ASSIGN_OR_RETURN(const std::vector<NamedFile> files, ListImportFiles(PathsOf(flags)));
  return UploadFiles<v1::ImportFilesResponse>(session.ingestion, session.call, settings, files,
                                              "Importing");
}

std::string DescribeTable(const v1::TableReading& table) {
  std::string text = table.file();
  if (table.table_count() > 1) absl::StrAppend(&text, " and ", table.table_count() - 1, " more");
  if (!table.layout().empty()) absl::StrAppend(&text, " (", table.layout(), ")");
  std::string_view separator = "\n  Columns: ";
  for (const v1::ColumnUse& use : table.columns()) {
    absl::StrAppend(&text, std::exchange(separator, ", "), use.field(), " \"", use.column(), "\"");
  }
  for (const std::string& assumption : table.assumptions())
    absl::StrAppend(&text, "\n  ", assumption);
  return text + "\n";
}

std::string Describe(const v1::ImportFilesResponse& report, bool dry_run) {
  const v1::Study& study = report.study();
  std::string text;
  for (const v1::TableReading& table : report.tables()) text += DescribeTable(table);
  absl::StrAppend(&text, "Read ", Count(report.row_count(), "row"), " of ",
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
  if (dry_run) return text + "This was a dry run, so nothing was stored.";
  if (report.changed() && !set_aside.empty()) {
    absl::StrAppend(&text, "To see the rows that were set aside: `misa fixes set-aside --study ",
                    console::ShellWord(study.name()), "`\n");
  }
  if (!report.import_id().empty()) {
    absl::StrAppend(&text, "To undo this import: `misa imports undo ", report.import_id(),
                    " --study ", console::ShellWord(study.name()), "`\n");
  }
  return absl::StrCat(text, report.changed() ? "" : "Nothing changed. ", "The study ", Title(study),
                      " has ", Count(study.animal_count(), "animal"), " and ",
                      Count(study.fix_count(), "usable fix"), ".");
}

}  // namespace

absl::Status CheckReadable(const ImportFlags& flags) {
  for (const std::string& path : PathsOf(flags)) {
    if (path != "-" && access(path.c_str(), R_OK) != 0) return UnreadableFile(errno, path);
  }
  return absl::OkStatus();
}

absl::Status Import(const Session& session, const ImportFlags& flags) {
  ABSL_RETURN_IF_ERROR(CheckReadable(flags));
  ABSL_ASSIGN_OR_RETURN(const std::string study, ChooseStudy(session, flags));
  const bool is_new =
      absl::IsNotFound(rpc::GetStudy(session.ingestion, session.call, study).status());
  if (is_new && flags.settings.live() && !flags.create) {
    return NotFound("STUDY_NOT_FOUND",
                    absl::StrCat("There is no study \"", study,
                                 "\", and a new one's alerts would go to nobody. `misa studies` "
                                 "lists them, and --create makes it."));
  }
  ABSL_ASSIGN_OR_RETURN(const v1::ImportFilesResponse report, Upload(session, study, flags));
  ABSL_RETURN_IF_ERROR(session.Show(report, Describe(report, flags.settings.dry_run())));
  if (is_new) console::Warn(NewStudyNotice(study, flags.settings));
  return absl::OkStatus();
}

}  // namespace misa::cli

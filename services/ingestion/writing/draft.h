// A study as an edit wants it to be, beside what was stored when the edit began.

#ifndef MISA_SERVICES_INGESTION_WRITING_DRAFT_H_
#define MISA_SERVICES_INGESTION_WRITING_DRAFT_H_

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "common/base/status.h"
#include "services/ingestion/judging/judge.h"
#include "services/ingestion/judging/speed_limits.h"
#include "services/ingestion/reading/spool.h"
#include "services/ingestion/storage/catalog.h"
#include "services/ingestion/storage/tracks.h"

namespace misa::ingestion {

struct AnimalDraft {
  // The ids that its rows may be spooled under.
  std::vector<std::string> AllIds() const;

  std::optional<AnimalRecord> stored;  // Absent for a new animal.
  AnimalRecord record;
  bool has_arrivals = false;  // From the files.

  // Stored rows to look at again, besides those that a change to the records or an arrival affects.
  TimeRange revisit;
  std::function<bool(Row&)> amend;  // As in TrackChange.

  // What staging made of it, if its rows had to be looked at.
  struct Staged {
    Slice whole_track;
    Slice before;
    Slice after;
    std::vector<std::string> prior_chunks;  // The rows that an import altered, as they were.
  };
  std::optional<Staged> staged;
  Tally tally;
};

// Not thread-safe. Pointers to its animals stay valid.
class Draft {
 public:
  // For a study that does not exist, `stored_study` is absent and `study` is a new one.
  static absl::StatusOr<Draft> Load(Sql& sql, std::string_view study_name,
                                    const std::filesystem::path& spool_directory);

  bool IsUndone(const Row& row) const {
    return undone_import_number != 0 && row.import_number == undone_import_number;
  }

  // By its current id. Fails with ANIMAL_NOT_FOUND.
  absl::StatusOr<AnimalDraft*> GetAnimal(std::string_view id);

  // By its current or a former id. The empty id gives the record of nobody.
  AnimalDraft& FindOrAddAnimal(std::string_view id);

  SpeedLimit LimitOf(const AnimalDraft& animal) const;

  // Whether its deployments or its speed limit differ from those that its rows were judged by.
  bool HasNewRules(const AnimalDraft& animal) const;

  std::optional<StudyRecord> stored_study;
  StudyRecord study;
  std::map<std::string, Attributes> stored_tags;
  std::map<std::string, Attributes> tags;
  std::deque<AnimalDraft> animals;

  // At most one is not 0: the import that this edit is, or the one whose rows it takes out.
  int64_t import_number = 0;
  int64_t undone_import_number = 0;

  Spool spool;                                 // The rows to merge.
  std::vector<int> column_numbers;             // The study's number for each column of the files.
  std::vector<std::vector<int>> file_columns;  // By the study's numbers.

 private:
  explicit Draft(const std::filesystem::path& spool_directory) : spool(spool_directory) {}

  absl::flat_hash_map<std::string, size_t> animal_by_id_;  // By the ids at the start, or on adding.
};

// A study that has yet to be stored.
StudyRecord NewStudy(std::string_view name);

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_WRITING_DRAFT_H_

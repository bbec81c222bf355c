#include <fcntl.h>

#include <memory>
#include <string>
#include <vector>

#include "common/backup/apply.h"
#include "common/backup/archive.h"
#include "common/backup/dump.h"
#include "common/backup/stage.h"
#include "tests/support/scratch_database.h"

namespace misa::backup {
namespace {

using storage::Transaction;
using testing::Must;

Record End() {
  Record record;
  record.mutable_end();
  return record;
}

class ArchiveTest : public ::testing::Test {
 protected:
  ArchiveTest() {
    Record heading;
    heading.set_service("ingestion");
    auto writer = Must(ArchiveWriter::Start(Must(File::Open(path, O_WRONLY | O_CREAT))));
    Must(writer.Write(heading));
    Must(writer.Write(End()));
    whole = Must(ReadFile(path));
  }

  // The reason why reading these bytes to their end fails, or "OK".
  std::string Verdict(std::string_view bytes) const {
    Must(WriteFile(path, bytes));
    auto reader = ArchiveReader::Start(Must(File::Open(path, O_RDONLY)));
    if (!reader.ok()) return ReasonOf(reader.status());
    absl::StatusOr<Record> record = reader->Read();
    while (record.ok() && !record->has_end()) record = reader->Read();
    return ReasonOf(record.status());
  }

  const TemporaryDirectory directory = Must(TemporaryDirectory::Create());
  const std::filesystem::path path = directory.path() / "backup";
  std::string whole;
};

TEST_F(ArchiveTest, ACutAnywhereIsATruncation) {
  EXPECT_EQ(Verdict(whole), "OK");
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_EQ(Verdict(whole.substr(0, size)), "BACKUP_TRUNCATED") << size;
  }
}

TEST_F(ArchiveTest, AChangeAnywhereIsDamage) {
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string bytes = whole;
    bytes[i] ^= 1;
    EXPECT_EQ(Verdict(bytes), i <= whole.find('\n') ? "NOT_A_BACKUP" : "BACKUP_DAMAGED") << i;
  }
  EXPECT_EQ(Verdict(whole + "x"), "BACKUP_DAMAGED");
}

constexpr std::string_view kFirstStep =
    "CREATE TABLE counter (latest BIGINT); INSERT INTO counter VALUES (0);"
    "CREATE TABLE notes (id BIGINT, title TEXT, body BYTEA, weight DOUBLE PRECISION)";

// It gives an old table a reference to a new one, and changes the rows that are there.
constexpr std::string_view kSecondStep =
    "CREATE TABLE authors (name TEXT PRIMARY KEY); INSERT INTO authors VALUES ('unknown');"
    "ALTER TABLE notes ADD COLUMN author TEXT REFERENCES authors;"
    "UPDATE notes SET author = 'unknown'";

// A service's home, at some version of its schema.
struct Keeper {
  explicit Keeper(absl::Span<const std::string_view> steps) {
    Must(database->Migrate("notes", steps));
  }

  void AddNote(int id) const {
    Must(database->Write([&](Transaction& sql) {
      return sql.Execute("INSERT INTO notes (id, title, body, weight) VALUES ($1, '', $2, 0.1)", id,
                         storage::Blob{std::string_view("\0\xFF", 2)});
    }));
  }

  std::vector<storage::Row> Notes() const {
    return Must(database->Read([](Transaction& sql) { return sql.Query("SELECT * FROM notes"); }));
  }

  void AddFile(const std::filesystem::path& path, std::string_view contents) const {
    Must(MakePrivateDirectory(home.directory / path.parent_path()));
    Must(WriteFile(home.directory / path, contents));
  }

  std::vector<Record> Dump() const {
    std::vector<Record> records;
    Must(DumpHome(home, [&](Record record) {
      records.push_back(std::move(record));
      return absl::OkStatus();
    }));
    return records;
  }

  absl::Status Restore(const std::vector<Record>& records) const {
    const TemporaryDirectory stage = Must(home.NewScratch());
    size_t next = 0;
    const auto source = [&] { return next < records.size() ? records[next++] : End(); };
    const auto wanted = [] { return absl::OkStatus(); };
    ABSL_RETURN_IF_ERROR(StageHome(home, source, stage.path()));
    ABSL_RETURN_IF_ERROR(RehearseStage(stage.path(), home, wanted));
    return ApplyStage(stage.path(), home, wanted);
  }

  const TemporaryDirectory directory = Must(TemporaryDirectory::Create());
  const storage::Home home = testing::HomeIn(directory);
  const std::unique_ptr<storage::Database> database = Must(home.Open("notes"));
};

TEST(PartTest, AnEarlierReleasesRowsGoThroughTheLaterSteps) {
  const Keeper earlier({kFirstStep});
  const Keeper later({kFirstStep, kSecondStep});
  earlier.AddNote(1);
  later.AddNote(2);
  Must(later.Restore(earlier.Dump()));
  const std::vector<storage::Row> notes = later.Notes();
  ASSERT_EQ(notes.size(), 1);
  EXPECT_THAT(notes[0].cells(),
              ::testing::ElementsAreArray<storage::Row::Cell>(
                  {1L, std::string(), std::string("\0\xFF", 2), 0.1, std::string("unknown")}));
}

TEST(PartTest, ALaterReleasesRowsAreRefused) {
  const Keeper earlier({kFirstStep});
  earlier.AddNote(1);
  EXPECT_EQ(ReasonOf(earlier.Restore(Keeper({kFirstStep, kSecondStep}).Dump())), "BACKUP_TOO_NEW");
  EXPECT_EQ(earlier.Notes().size(), 1);
}

TEST(PartTest, ADumpIsOfTheInstantAtWhichItBegan) {
  const Keeper from({kFirstStep});
  const std::string weights(kUsualRecordBytes + 1, 'w');
  from.AddNote(1);
  from.AddFile("models/v1/weights", weights);
  std::vector<Record> records;
  Must(DumpHome(from.home, [&](Record record) {
    from.AddNote(2);
    std::filesystem::remove_all(from.home.directory / "models");
    records.push_back(std::move(record));
    return absl::OkStatus();
  }));

  const Keeper to({kFirstStep});
  to.AddFile("models/v2/weights", "old");
  Must(to.Restore(records));
  EXPECT_EQ(to.Notes().size(), 1);
  EXPECT_EQ(Must(ReadFile(to.home.directory / "models/v1/weights")), weights);
  EXPECT_FALSE(std::filesystem::exists(to.home.directory / "models/v2"));
}

TEST(PartTest, NoFileLandsOutsideTheFolders) {
  const Keeper keeper({kFirstStep});
  for (const char* path : {"../x", "models/../../x", "/models/x", "notes.db", "restore/paused"}) {
    Record record;
    record.set_file(path);
    EXPECT_EQ(ReasonOf(keeper.Restore({record})), "BACKUP_DAMAGED") << path;
  }
}

TEST(PartTest, RowsThatTheStepsPutInAreNotData) {
  const Keeper keeper({kFirstStep, kSecondStep});
  EXPECT_FALSE(Must(HoldsData(keeper.home)));
  keeper.AddNote(1);
  EXPECT_TRUE(Must(HoldsData(keeper.home)));
}

}  // namespace
}  // namespace misa::backup

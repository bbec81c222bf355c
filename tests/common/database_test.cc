#include "common/storage/database.h"

#include "tests/support/scratch_database.h"

namespace misa::storage {
namespace {

using testing::Must;
using testing::Reason;

constexpr std::string_view kCreate = "CREATE TABLE notes (id BIGINT, body BYTEA)";

class DatabaseTest : public testing::WithDatabase {
 protected:
  DatabaseTest() { Must(database->Migrate("notes", {kCreate})); }

  int64_t CountNotes() {
    return Must(database->Read([](Transaction& sql) { return sql.Query("SELECT id FROM notes"); }))
        .size();
  }
};

TEST_F(DatabaseTest, ParametersGoByNumberAndKeepTheirBytes) {
  const std::string bytes("\0'; DROP TABLE notes; $1\xFF", 25);
  const std::optional<Row> row = Must(database->Read([&](Transaction& sql) {
    return sql.QueryRow("SELECT $2, $1, $3, $4", 7, Blob{bytes}, std::optional<int>(),
                        std::string_view());
  }));
  EXPECT_EQ(row->Text(0), bytes);
  EXPECT_EQ(row->Int(1), 7);
  EXPECT_TRUE(row->IsNull(2));
  EXPECT_FALSE(row->IsNull(3));
}

TEST_F(DatabaseTest, AnErrorRollsBack) {
  EXPECT_TRUE(absl::IsAborted(database->Write([](Transaction& sql) {
    Must(sql.Execute("INSERT INTO notes (id) VALUES (1)"));
    return absl::AbortedError("");
  })));
  EXPECT_EQ(CountNotes(), 0);
}

TEST_F(DatabaseTest, AReaderKeepsItsSnapshotAndHoldsUpNoWriter) {
  Must(database->Read([&](Transaction& reader) {
    EXPECT_TRUE(Must(reader.Query("SELECT id FROM notes")).empty());
    Must(database->Write(
        [](Transaction& sql) { return sql.Execute("INSERT INTO notes (id) VALUES (1)"); }));
    EXPECT_TRUE(Must(reader.Query("SELECT id FROM notes")).empty());
    return absl::OkStatus();
  }));
  EXPECT_EQ(CountNotes(), 1);
}

TEST_F(DatabaseTest, AReaderCannotWrite) {
  EXPECT_FALSE(
      database->Read([](Transaction& sql) { return sql.Execute("DELETE FROM notes"); }).ok());
}

TEST_F(DatabaseTest, EachMigrationRunsOnceAndANewerSchemaIsRefused) {
  for (int i = 0; i < 2; ++i) {
    Reopen();
    Must(database->Migrate("notes", {kCreate, "INSERT INTO notes (id) VALUES (1)"}));
  }
  EXPECT_EQ(CountNotes(), 1);
  EXPECT_EQ(Reason(database->Migrate("notes", {kCreate})), "DATA_TOO_NEW");
}

TEST_F(DatabaseTest, AFileThatIsNoDatabaseIsNamedAsDamaged) {
  Must(WriteFile(directory.path() / "other", std::string(5000, 'x')));
  EXPECT_EQ(Reason(Database::Open(directory.path() / "other")), "DATABASE_DAMAGED");
}

}  // namespace
}  // namespace misa::storage

#include "common/storage/database.h"

#include <thread>

#include "common/storage/tenancy.h"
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
    return sql.QueryRow("SELECT $2, $1, $3 + 1, $4", 7, Blob{bytes}, std::optional<int>(),
                        std::string_view());
  }));
  EXPECT_EQ(row->Text(0), bytes);
  EXPECT_EQ(row->Int(1), 7);
  EXPECT_TRUE(row->IsNull(2));
  EXPECT_FALSE(row->IsNull(3));
}

TEST_F(DatabaseTest, NumbersComeBackAsTheyWentIn) {
  constexpr int64_t kLarge = -9'007'199'254'740'993;  // No double holds it.
  const std::optional<Row> row = Must(database->Write([&](Transaction& sql) {
    Must(sql.Execute("INSERT INTO notes (id) VALUES ($1), (-7)", kLarge));
    return sql.QueryRow("SELECT MIN(id), SUM(id), COUNT(*), -2, 1 < 2, $1, -0.25 FROM notes", 0.1);
  }));
  EXPECT_THAT(row->cells(), ::testing::ElementsAreArray<Row::Cell>(
                                {kLarge, kLarge - 7, 2L, -2L, 1L, 0.1, -0.25}));
}

TEST_F(DatabaseTest, ASumOfWholeNumbersIsExact) {
  for (const int64_t number : {int64_t{0}, int64_t{-100'000'000}, (int64_t{1} << 62) + 1}) {
    const auto sum = Must(database->Read([&](Transaction& sql) {
      return sql.QueryRow("SELECT SUM(n) FROM (SELECT $1 AS n) AS numbers", number);
    }));
    EXPECT_EQ(sum->Int(0), number);
  }
}

TEST_F(DatabaseTest, TextSortsByItsBytesAndMustBeUtf8WithNoZero) {
  Must(database->Migrate("names", {"CREATE TABLE names (name TEXT)"}));
  const auto add = [&](std::string_view name) {
    return database->Write(
        [&](Transaction& sql) { return sql.Execute("INSERT INTO names VALUES ($1)", name); });
  };
  for (const char* name : {"é", "a", "Z", "f"}) Must(add(name));
  EXPECT_EQ(Reason(add(std::string_view("a\0b", 3))), "INVALID_TEXT");
  EXPECT_EQ(Reason(add("\xE9")), "INVALID_TEXT");
  std::string joined;
  Must(database->Read([&](Transaction& sql) {
    return sql.Scan("SELECT name FROM names ORDER BY name", {}, [&](const Row& row) {
      joined += row.Text(0);
      return absl::OkStatus();
    });
  }));
  EXPECT_EQ(joined, "Zafé");
}

TEST_F(DatabaseTest, AScanThatIsBrokenOffLeavesTheDatabaseUsable) {
  EXPECT_TRUE(absl::IsCancelled(database->Read([](Transaction& sql) {
    return sql.Scan("SELECT 1 UNION SELECT 2", {},
                    [](const Row&) { return absl::CancelledError(); });
  })));
  EXPECT_EQ(CountNotes(), 0);
}

TEST_F(DatabaseTest, TablesAreListedInTheOrderOfTheirMaking) {
  const std::vector<Table> tables =
      Must(database->Read([](Transaction& sql) { return sql.ListTables(); }));
  ASSERT_EQ(tables.size(), 3);  // Migrate() has two of its own.
  EXPECT_EQ(tables[2].name, "notes");
  EXPECT_THAT(tables[2].columns, ::testing::ElementsAre(::testing::FieldsAre("id", false),
                                                        ::testing::FieldsAre("body", true)));
}

TEST_F(DatabaseTest, ARehearsalGivesItsResultAndKeepsNothing) {
  const auto insert = [](Transaction& sql) {
    return sql.QueryRow("INSERT INTO notes (id) VALUES (5) RETURNING id");
  };
  EXPECT_EQ(Must(database->Rehearse(insert))->Int(0), 5);
  EXPECT_EQ(CountNotes(), 0);
}

TEST_F(DatabaseTest, WritersTakeTurnsAndLocksHaveOneHolder) {
  const std::unique_ptr<Database> replica =
      database->is_shared() ? Must(home.Open("test")) : nullptr;
  Database& other = replica ? *replica : *database;
  const auto count_up = [](Database& on) {
    for (int i = 0; i < 20; ++i) {
      Must(on.Write([](Transaction& sql) {
        const int64_t count = Must(sql.QueryRow("SELECT COUNT(*) FROM notes"))->Int(0);
        return sql.Execute("INSERT INTO notes (id) VALUES ($1)", count);
      }));
    }
  };
  {
    const std::jthread first(count_up, std::ref(*database));
    const std::jthread second(count_up, std::ref(other));
  }
  EXPECT_THAT(
      Must(other.Read([](Transaction& sql) { return sql.Query("SELECT DISTINCT id FROM notes"); })),
      ::testing::SizeIs(40));

  std::unique_ptr<Lock> lock = Must(database->TryLock("task/a"));
  ASSERT_NE(lock, nullptr);
  EXPECT_EQ(Reason(lock->Check()), "OK");
  EXPECT_EQ(Must(database->TryLock("task/a")), nullptr);
  EXPECT_EQ(Reason(other.WaitForLock("task/a", [] { return absl::CancelledError(); })),
            "CANCELLED");
  std::string worked_on;
  EXPECT_TRUE(Must(other.WorkOnOne("task", {"a", "b", "c"}, [&](const std::string& key) {
    worked_on += key;
    return absl::OkStatus();
  })));
  EXPECT_EQ(worked_on, "b");
  lock.reset();
  EXPECT_NE(Must(other.TryLock("task/a")), nullptr);
}

TEST_F(DatabaseTest, ALockKnowsWhenItsConnectionWasCutAndTheRestRecovers) {
  if (!database->is_shared()) GTEST_SKIP() << "no PostgreSQL: set MISA_TEST_DATABASE";
  const std::unique_ptr<Lock> lock = Must(database->TryLock("a"));
  EXPECT_EQ(CountNotes(), 0);
  Must(database->Write([](Transaction& sql) {
    return sql.Execute(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
        "WHERE application_name = current_schema AND pid <> pg_backend_pid()");
  }));
  EXPECT_NE(Must(database->TryLock("b")), nullptr);
  EXPECT_EQ(Reason(lock->Check()), "DATABASE_UNAVAILABLE");
  EXPECT_EQ(CountNotes(), 0);
}

TEST_F(DatabaseTest, ATenantSweepsOnlyTheScratchOfTheDead) {
  Home first = {.directory = directory.path(), .database_url = "shared"};
  Home second = first;
  const Tenancy living = Must(Tenancy::Begin(first));
  const std::filesystem::path abandoned = directory.path() / "scratch/abandoned";
  Must(MakePrivateDirectory(abandoned));
  const Tenancy newcomer = Must(Tenancy::Begin(second));
  EXPECT_TRUE(std::filesystem::exists(first.scratch));
  EXPECT_FALSE(std::filesystem::exists(abandoned));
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

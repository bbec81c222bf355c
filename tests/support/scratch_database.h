#ifndef MISA_TESTS_SUPPORT_SCRATCH_DATABASE_H_
#define MISA_TESTS_SUPPORT_SCRATCH_DATABASE_H_

#include <memory>

#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "common/base/settings.h"
#include "common/storage/home.h"
#include "tests/support/status.h"

namespace misa::testing {

// On SQLite, or in the PostgreSQL database that MISA_TEST_DATABASE names.
inline storage::Home HomeIn(const TemporaryDirectory& directory) {
  return {directory.path(), absl::StrCat("t", std::hash<std::string>()(directory.path())),
          TextSetting("MISA_TEST_DATABASE")};
}

// A test with a real database in a directory of its own.
class WithDatabase : public ::testing::Test {
 protected:
  void Reopen() {
    database.reset();
    database = Open();
  }

  const TemporaryDirectory directory = Must(TemporaryDirectory::Create());
  const storage::Home home = HomeIn(directory);
  std::unique_ptr<storage::Database> database = Open();

 private:
  std::unique_ptr<storage::Database> Open() const { return Must(home.Open("test")); }
};

}  // namespace misa::testing

#endif  // MISA_TESTS_SUPPORT_SCRATCH_DATABASE_H_

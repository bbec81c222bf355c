#ifndef MISA_TESTS_SUPPORT_SCRATCH_DATABASE_H_
#define MISA_TESTS_SUPPORT_SCRATCH_DATABASE_H_

#include <memory>

#include "common/base/files.h"
#include "common/storage/database.h"
#include "tests/support/status.h"

namespace misa::testing {

// A test with a real database in a directory of its own.
class WithDatabase : public ::testing::Test {
 protected:
  void Reopen() {
    database.reset();
    database = Open();
  }

  const TemporaryDirectory directory = Must(TemporaryDirectory::Create());
  std::unique_ptr<storage::Database> database = Open();

 private:
  std::unique_ptr<storage::Database> Open() const {
    return Must(storage::Database::Open(directory.path() / "test.sqlite"));
  }
};

}  // namespace misa::testing

#endif  // MISA_TESTS_SUPPORT_SCRATCH_DATABASE_H_

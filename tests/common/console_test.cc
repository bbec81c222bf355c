#include "common/base/text.h"
#include "common/console/format.h"
#include "common/console/table.h"
#include "tests/support/status.h"

namespace misa::console {
namespace {

TEST(Format, NumbersReadAsPeopleWriteThem) {
  EXPECT_EQ(Count(-123456), "-123,456");
  EXPECT_EQ(Count(1000, "fix"), "1,000 fixes");
  EXPECT_EQ(Count(1, "animal"), "1 animal");
  EXPECT_EQ(Measure(0.424), "0.42");
  EXPECT_EQ(Measure(1249.6), "1,250");
}

TEST(Format, NamesStayText) {
  EXPECT_EQ(Printable("a\033[2Jb\r"), "a?[2Jb?");
  EXPECT_EQ(ShellWord("Irma"), "Irma");
  EXPECT_EQ(ShellWord("it's $(x)"), R"('it'\''s $(x)')");
  EXPECT_EQ(ToValidUtf8("K\xF6lzsch ö\xC3"), "K?lzsch ö?");
}

TEST(Table, AlignsNumbersRightAndTextLeftByCharacters) {
  Table table({"animal", "fixes"});
  table.Add({"Jörg", "7"});
  table.Add({"Al", "1,200"});
  EXPECT_EQ(table.ToString(), "animal  fixes\nJörg        7\nAl      1,200");
}

}  // namespace
}  // namespace misa::console

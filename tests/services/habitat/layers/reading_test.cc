#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "common/base/files.h"
#include "common/process/sandbox.h"
#include "services/habitat/layers/convert/legend.h"
#include "services/habitat/layers/convert/timing.h"
#include "tests/support/status.h"

namespace misa::habitat {
namespace {

using absl::CivilSecond;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

TEST(CfTimeTest, TheStandardCalendarIsJulianBefore1582) {
  EXPECT_EQ(DecodeCfTime(-657073, "days since 1800-01-01 00:00:0.0", ""), CivilSecond(1, 1, 1));
  EXPECT_EQ(DecodeCfTime(17067072, "hours since 1-1-1 00:00:0.0", ""), CivilSecond(1948, 1, 1));
  EXPECT_EQ(DecodeCfTime(366, "hour since 0000-01-01 00:00:00", ""), CivilSecond(0, 1, 16, 6));
  EXPECT_EQ(DecodeCfTime(1, "days since 1582-10-04", "proleptic_gregorian"),
            CivilSecond(1582, 10, 5));
}

TEST(CfTimeTest, AModelsDayStaysInItsMonth) {
  EXPECT_EQ(DecodeCfTime(365 * 50 + 59, "days since 1950-01-01", "noleap"),
            CivilSecond(2000, 3, 1));
  EXPECT_EQ(DecodeCfTime(59, "days since 2001-01-01", "360_day"), CivilSecond(2001, 2, 28, 1, 36));
  EXPECT_EQ(DecodeCfTime(14.5, "months since 1960-01-01", "360"), CivilSecond(1961, 3, 1));
}

TEST(CfTimeTest, HonoursAZoneAndRefusesNonsense) {
  EXPECT_EQ(DecodeCfTime(60, "seconds since 2020-01-01T00:00:00-06:00", ""),
            CivilSecond(2020, 1, 1, 6, 1));
  EXPECT_FALSE(DecodeCfTime(1e300, "days since 2020-01-01", ""));
  EXPECT_FALSE(DecodeCfTime(1, "metres since 2020-01-01", ""));
  EXPECT_FALSE(DecodeCfTime(1, "days since 2020-01-01", "lunar"));
}

absl::StatusOr<Schedule> PlanFiles(const std::vector<std::string>& names,
                                   const v1::AddLayerRequest& settings = {}) {
  std::vector<Slice> slices;
  slices.reserve(names.size());
  for (const std::string& name : names)
    slices.push_back({static_cast<int>(slices.size()), 1, name});
  Warnings warnings;
  return PlanSchedule(slices, settings, warnings);
}

int StepOn(const Schedule& schedule, int year, int month, int day) {
  return schedule.StepAt(absl::FromCivil(CivilSecond(year, month, day, 23), absl::UTCTimeZone()))
      .value_or(-1);
}

TEST(ScheduleTest, CompositesHoldFromTheirDayUntilTheNext) {
  const Schedule modis =
      testing::Must(PlanFiles({"MOD13.A2021001.061.tif", "MOD13.A2020353.061.tif",
                               "MOD13.A2020337.061.tif", "MOD13.A2021017.061.tif"}));
  EXPECT_EQ(StepOn(modis, 2020, 12, 1), -1);
  EXPECT_EQ(StepOn(modis, 2020, 12, 31), 1);
  EXPECT_EQ(StepOn(modis, 2021, 1, 1), 0);
  EXPECT_EQ(StepOn(modis, 2021, 2, 1), 3);
  EXPECT_EQ(StepOn(modis, 2021, 2, 2), -1);
  const Schedule thirds =
      testing::Must(PlanFiles({"20200101.nc", "20200111.nc", "20200121.nc", "20200201.nc"}));
  EXPECT_EQ(StepOn(thirds, 2020, 1, 31), 2);
}

TEST(ScheduleTest, NamesGiveYearsOrMonths) {
  const Schedule years = testing::Must(PlanFiles({"cover_2015.tif", "cover_2020.tif"}));
  EXPECT_EQ(StepOn(years, 2015, 12, 31), 0);
  EXPECT_EQ(StepOn(years, 2016, 1, 1), -1);
  const Schedule months =
      testing::Must(PlanFiles({"rain_1981-2010_Jul.tif", "rain_1981-2010_Jan.tif"}));
  EXPECT_EQ(StepOn(months, 2030, 1, 5), 1);
  EXPECT_EQ(StepOn(months, 2030, 2, 5), -1);
}

TEST(ScheduleTest, DoesNotGuessWhereNothingDecides) {
  EXPECT_EQ(testing::Reason(PlanFiles({"part_1.tif", "part_2.tif"})), "DATES_REQUIRED");
  v1::AddLayerRequest settings;
  settings.add_dates("2020-05-17");
  EXPECT_EQ(testing::Reason(PlanFiles({"a.tif"}, settings)), "DATES_REQUIRED");
  settings.set_period_days(2);
  EXPECT_EQ(StepOn(testing::Must(PlanFiles({"a.tif"}, settings)), 2020, 5, 18), 0);
  for (const char* const date : {"2020-05-17", "17/05/2020", "2020-02-30"}) {
    v1::AddLayerRequest two = settings;
    two.add_dates(date);
    EXPECT_EQ(testing::Reason(PlanFiles({"a.tif", "b.tif"}, two)), "INVALID_DATES") << date;
  }
}

TEST(LegendTest, ReadsWhatSpreadsheetsSave) {
  for (const std::string_view csv :
       {"code,label\n1,Forêt\n20,\"Wet, \"\"green\"\"\"",
        "\uFEFFClass name;Colour;Value\r\nForêt;red;1.0\r\n;;\r\n\"Wet, \"\"green\"\"\";blue; "
        "20\r\n",
        "My legend\n\nband\tid\tname\nCover\t1\tForêt\nother\t1\tRock\ncover\t20\t\"Wet, "
        "\"\"green\"\"\"\n"}) {
    EXPECT_THAT(testing::Must(ReadLegend(csv, "cover")),
                ElementsAre(Pair(1, "Forêt"), Pair(20, "Wet, \"green\"")));
  }
}

TEST(LegendTest, NamesTheFaultyRow) {
  for (const std::string_view row :
       {"1.5,Rock", "1,Rock", "2,Rock, bare", ",Rock", "2,\"Rock\n3,Ice"}) {
    EXPECT_THAT(ReadLegend(absl::StrCat("code,label\n1,Forest\n", row), "").status().message(),
                HasSubstr("Row 3"))
        << row;
  }
  EXPECT_EQ(testing::Reason(ReadLegend("1,Forest\n", "")), "INVALID_LEGEND");
}

constexpr uint64_t kMaxMemoryBytes = uint64_t{2} << 30;

// Exits with 0 if the sandbox allows a write to a kept descriptor, and nothing else that is tried.
[[noreturn]] void TryTheSandbox(const std::string& path) {
  const int kept = open(path.c_str(), O_WRONLY);
  const int other = open(path.c_str(), O_WRONLY);
  const bool confined = EnterSandbox({kept}, kMaxMemoryBytes).ok() && write(kept, "a", 1) == 1 &&
                        write(other, "b", 1) < 0 && open(path.c_str(), O_RDONLY) < 0 &&
                        unlink(path.c_str()) < 0 && socket(AF_INET, SOCK_STREAM, 0) < 0 &&
                        kill(getpid(), 0) < 0 && fork() < 0;
  std::_Exit(confined ? 0 : 1);
}

TEST(SandboxDeathTest, AllowsOnlyTheKeptDescriptors) {
  const TemporaryDirectory directory = testing::Must(TemporaryDirectory::Create());
  const std::string path = directory.path() / "file";
  testing::Must(WriteFile(path, ""));
  EXPECT_EXIT(TryTheSandbox(path), ::testing::ExitedWithCode(0), "");
  EXPECT_EQ(testing::Must(ReadFile(path)), "a");
}

}  // namespace
}  // namespace misa::habitat

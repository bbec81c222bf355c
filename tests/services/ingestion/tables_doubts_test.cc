// Tables that would give wrong fixes, or a wrong reason, if each cell were taken at its face.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "tests/services/ingestion/read_tables.h"
#include "tests/support/status.h"

namespace misa::ingestion {
namespace {

using misa::testing::Must;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string ReportOf(std::string_view text) { return Must(ReadText(text)).report; }

TEST(TableDatumsTest, ADatumCountsWhereverTheFileStatesIt) {
  constexpr std::string_view kPlain = "timestamp,lat,lon\n2020-01-31,47.5,-114\n";
  const std::string shifted = Outcome(kPlain, {.crs = "EPSG:4267"});
  ASSERT_THAT(shifted, AllOf(HasSubstr(" 47.499"), HasSubstr(" -114.00")));  // Some 70 m west.
  for (const std::string_view text : {
           "timestamp,lat,lon,Datum\n2020-01-31,47.5,-114,NAD27\n",
           "Datum,Time (UTC),lat,lon\nNAD 27,2020-01-31 00:00,47.5,-114\n",
           "datum,UTC date,lat,lon\n4267,2020-01-31,47.5,-114\n",
           "timestamp,lat,lon,Map Datum\n2020-01-31,47.5,-114,D_North_American_1927\n",
           "timestamp,lat,lon,crs\n2020-01-31,47.5,-114,EPSG:26711\n",
           "timestamp,Lat (NAD27),Lon (NAD27)\n2020-01-31,47.5,-114\n",
           "Datum: NAD-27\ntimestamp,lat,lon\n2020-01-31,47.5,-114\n",
       }) {
    EXPECT_EQ(Outcome(text), shifted) << text;
    EXPECT_EQ(Outcome(text, {.crs = "UTM 1N"}), shifted) << text;
    EXPECT_EQ(Outcome(text, {.crs = "WGS84"}), Outcome(kPlain)) << text;
    EXPECT_THAT(ReportOf(text), HasSubstr("Coordinates are in NAD27."));
  }
}

TEST(TableDatumsTest, AUtmZoneIsOnTheDatumBesideIt) {
  constexpr std::string_view kText =
      "timestamp,easting,northing,zone,datum\n2020-01-31,278700,5265992,12T,";
  const std::string on_nad27 = Outcome(absl::StrCat(kText, "NAD27\n"));
  EXPECT_THAT(on_nad27, HasSubstr(" 47.511"));
  EXPECT_THAT(Outcome(absl::StrCat(kText, "WGS 84\n")), HasSubstr(" 47.5096"));
  EXPECT_EQ(Outcome(absl::StrCat(kText, "\n"), {.crs = "EPSG:26712"}), on_nad27);
  EXPECT_EQ(Outcome(absl::StrCat(kText, "\n"), {.crs = "NAD27 / UTM zone 12N"}), on_nad27);
}

TEST(TableDatumsTest, AnUnknownDatumIsRefusedAndAGermanOneIsADate) {
  for (const std::string_view text : {"timestamp,lat,lon,Datum\n2020-01-31,1,1,Mars\n",
                                      "Map datum,Mars\ntimestamp,lat,lon\n2020-01-31,1,1\n"}) {
    EXPECT_THAT(Outcome(text), AllOf(StartsWith("CRS_REQUIRED"), HasSubstr("Mars")));
  }
  EXPECT_EQ(
      Outcome("Datum: 1.2.2020\nDatum;Zeit (UTC);Breite;Länge\n31.01.2020;14:05;47,5;-8,25\n"),
      kOneFix);
}

TEST(TablePlacesTest, NmeaIsReadBesideHemispheresAndIsOtherwiseNamed) {
  EXPECT_EQ(Outcome("timestamp,lat,N/S,lon,E/W\n2020-01-31 14:05,4730.0000,N,00815.0000,W\n"),
            kOneFix);
  constexpr std::string_view kBare = "timestamp,lat,lon\n2020-01-31 14:05,4730.0,-815.0\n";
  EXPECT_THAT(Outcome(kBare), AllOf(StartsWith("CRS_REQUIRED"), HasSubstr("--crs NMEA")));
  EXPECT_EQ(Outcome(kBare, {.crs = "nmea"}), kOneFix);
  EXPECT_THAT(Outcome("timestamp,lat,lon\n2020-01-31,4775.0,815.0\n"), HasSubstr("seem projected"));
}

TEST(TableEndsTest, ALastCellThatBreaksALongPatternWasCutOff) {
  struct Case {
    std::string_view header;
    std::string_view row;
  };
  for (const auto& [header, row] : {Case{"timestamp,lat,lon\n", "2020-01-31,47.5,-8.250123"},
                                    Case{"lat,lon,timestamp\n", "1,1,2020-01-31 14:05:30"},
                                    Case{"timestamp,lat,lon,animal\n", "2020-01-31,1,1,Annabel"}}) {
    std::string text(header);
    for (int i = 0; i < 40; ++i) absl::StrAppend(&text, row, "\n");
    EXPECT_THAT(ReportOf(text), Not(HasSubstr("no line end")));
    text += row;
    EXPECT_THAT(ReportOf(text), HasSubstr("no line end"));
    text.resize(text.size() - 3);
    EXPECT_THAT(Outcome(text), AllOf(HasSubstr("line 42"), HasSubstr("seems cut off")));
    EXPECT_EQ(Must(ReadText(text, {.skip_unreadable_rows = true})).rows.size(), 40);
    EXPECT_EQ(Must(ReadText(text + "\n")).rows.size(), 41);
  }
}

TEST(TableEndsTest, AShortLastCellIsOnlyNotedIfNothingSpeaksAgainstIt) {
  std::string ragged = "timestamp,lat,lon\n2020-01-31,1,8.25\n";
  std::string named = "timestamp,lat,lon,animal\n";
  for (int i = 0; i < 40; ++i) {
    ragged += "2020-01-31,1,8.251\n";
    named += "2020-01-31,1,1,Anna\n";
  }
  EXPECT_THAT(ReportOf(ragged + "2020-01-31,1,8.2"), HasSubstr("no line end"));
  EXPECT_THAT(ReportOf(named + "2020-01-31,1,1,Bo"), HasSubstr("no line end"));
}

TEST(TableClocksTest, TheWholeColumnTellsHhmmFromHhmmss) {
  const auto clocks = [](std::string_view name, const std::vector<std::string>& cells) {
    std::string text = absl::StrCat("date,", name, ",lat,lon\n");
    for (const std::string& cell : cells) absl::StrAppend(&text, "2020-01-31,", cell, ",1,1\n");
    const absl::StatusOr<TablesRead> read = ReadText(text, {.time_zone = "UTC"});
    if (!read.ok()) return std::string(read.status().message());
    std::string times;
    for (const std::string& row : read->rows) times += row.substr(15, 9);
    return times;
  };
  for (const std::string_view name : {"time", "fix time"}) {
    EXPECT_EQ(clocks(name, {"0", "7", "1500", "53000.0", "1e+05", "143000.25"}),
              " 00:00:00 00:00:07 00:15:00 05:30:00 10:00:00 14:30:00");
    EXPECT_EQ(clocks(name, {"0", "7", "530", "1500"}), " 00:00:00 00:07:00 05:30:00 15:00:00");
  }
  EXPECT_THAT(clocks("time", {"1500", "53000"}), AllOf(HasSubstr("line 2"), HasSubstr("HHMMSS")));
  EXPECT_THAT(clocks("time", {"5", "14"}), HasSubstr("HHMMSS"));
  EXPECT_THAT(ReportOf("UTC date,time,lat,lon\n2020-01-31,1500,1,1\n"), HasSubstr("are HHMM."));
}

TEST(TableClocksTest, AColumnOfOffsetsMayHoldPlainNumbers) {
  const auto outcome = [](std::string_view cells) {
    return Outcome(absl::StrCat("time,UTC_offset,lat,lon\n2020-01-31 ", cells, ",47.5,-8.25\n"));
  };
  for (const std::string_view cells :
       {"16:05,2", "14:05,0", "07:05,-7.0", "19:35,5.5", "16:05,02:00", "16:05,7200"}) {
    EXPECT_EQ(outcome(cells), kOneFix) << cells;
  }
  for (const std::string_view cells : {"16:05,120", "19:35,5.30"}) {
    EXPECT_THAT(outcome(cells), AllOf(StartsWith("TIME_ZONE_REQUIRED"), HasSubstr("UTC_offset")));
  }
}

TEST(TableMarksTest, RowsThatTheirOwnerMarkedAreHiddenAndTheReportSaysSo) {
  for (const std::string_view name : {"outlier", "Is_Outlier", "Predeployment Data"}) {
    const std::string text = absl::StrCat("timestamp,lat,lon,", name,
                                          "\n2020-01-01,1,1,TRUE\n2020-01-02,1,1,Yes\n"
                                          "2020-01-03,1,1,No\n2020-01-04,1,1,0.3\n");
    const TablesRead read = Must(ReadText(text));
    EXPECT_THAT(read.rows,
                ElementsAre(EndsWith("hidden"), EndsWith("hidden"), EndsWith("1"), EndsWith("1")));
    EXPECT_THAT(read.report, AllOf(HasSubstr("are hidden"), HasSubstr("other than true")));
    EXPECT_THAT(Outcome(text, {.columns = {"outlier="}}), Not(HasSubstr("hidden")));
  }
  constexpr std::string_view kVisible =
      "timestamp,lat,lon,visible,outlier\n2020-01-01,1,1,true,1\n";
  EXPECT_THAT(Outcome(kVisible), Not(HasSubstr("hidden")));
  EXPECT_THAT(ReportOf(kVisible), HasSubstr("used all the same"));
  EXPECT_THAT(Outcome("timestamp,lat,lon,bad\n2020-01-01,1,1,1\n", {.columns = {"outlier=bad"}}),
              EndsWith("hidden"));
}

TEST(TableRowsTest, RowNamesOfRAreToldFromAStraySeparator) {
  for (const std::string_view text :
       {"\"timestamp\" \"lat\" \"lon\"\n\"1\" \"2020-01-31 14:05\" 47.5 -8.25\n",
        "animal,timestamp,lat,lon,note\n17,Anna,2020-01-31 14:05,47.5,-8.25,NA\n"}) {
    EXPECT_EQ(Outcome(text), kOneFix);
    EXPECT_THAT(ReportOf(text), HasSubstr("row names"));
  }
  EXPECT_EQ(Outcome("n,timestamp,lat,lon\n1,2020-01-31 14:05,47.5,-8.25,\n"), kOneFix);
  EXPECT_THAT(Outcome("n,timestamp,lat,lon\n1,2020-01-01,1,1\n2,5,2020-01-02,1,1\n"),
              HasSubstr("stray separator"));
}

}  // namespace
}  // namespace misa::ingestion

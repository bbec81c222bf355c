#include "absl/strings/str_cat.h"

#include "tests/services/ingestion/read_tables.h"
#include "tests/support/status.h"

namespace misa::ingestion {
namespace {

using misa::testing::Must;
using misa::testing::Reason;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

auto Refuses(const std::string& reason, const std::string& next_step) {
  return AllOf(StartsWith(reason), HasSubstr(next_step));
}

TEST(TablesTest, EveryWayToWriteATimeGivesTheSameMoment) {
  for (const std::string_view time : {"2020-01-31T14:05Z",
                                      "2020/1/31 14:05:00",
                                      "2020.01.31 14:05:00,000",
                                      "31/01/2020 14:05",
                                      "1/31/20 2:05 PM",
                                      "31.01.20 14.05.00",
                                      "14:05:00 31-Jan-2020",
                                      "31JAN2020:14:05:00",
                                      "January 31st, 2020 at 2:05 p.m.",
                                      "Fri Jan 31 14:05:00 UTC 2020",
                                      "20200131140500",
                                      "Fri, 31 Jan 2020 15:05:00 +0100",
                                      "20200131T140500Z",
                                      "202001311405",
                                      "2020-01-31 15:05 CET",
                                      "2020-01-31 09:05 GMT-5",
                                      "2020年1月31日 14:05",
                                      "43861.586806",
                                      "4.3861586806E+04",
                                      "14:05\u00a031-Jan-2020",
                                      "1/31/2020 2:05\u202fPM",
                                      "43861,586806",
                                      "1580479500",
                                      "1580479500000",
                                      "1580479500000000000",
                                      "1,580,479,500",
                                      "2020-01-31 19:35+05:30"}) {
    EXPECT_EQ(Outcome(absl::StrCat("timestamp;lat;lon\n", time, ";47.5;-8.25\n")), kOneFix) << time;
  }
}

TEST(TablesTest, JoinsATimeFromItsColumns) {
  for (const auto& [names, cells] : std::vector<std::pair<std::string, std::string>>{
           {"Date,Time", "2020-01-31,14:05"},
           {"Time,Date", "2:05:00 PM,1/31/2020"},
           {"date,time", "2020-01-31 00:00:00,1899-12-30 14:05:00"},
           {"date,time", "43861,0.586806"},
           {"date,time", "20200131,1405"},
           {"date,fix time", "2020-01-31,14:05"},
           {"timestamp,time", "2020-01-31,14:05"},
           {"timestamp,date", "2020-01-31 14:05,01/02/2020"},
           {"UTC_timestamp,UTC_datetime", "05:00.0,2020-01-31 14:05"},
           {"date,hour", "2020-01-31 14:05,9"},
           {"date,hour,min", "2020-01-31,14,5"},
           {"Day,Time", "31-Jan-2020,14:05"},
           {"year,month,day,hour,minute,second", "2020,1,31,14,5,0"},
           {"year,doy,time", "20,31,14:05"},
           {"LMT_Date,LMT_Time,UTC_Date,UTC_Time", "2020-02-01,01:05,2020-01-31,14:05"},
           {"datetime,date (GMT),time (GMT)", "2020-02-01 01:05,2020-01-31,14:05"},
           {"date,hrs,mins,secs", "2020-01-31,14,5,0"},
           {"Date,Time,AM/PM", "2020-01-31,2:05,PM"},
           {"Date,Time_MST", "2020-01-31,14:05"},
           {"Time (UTC + 2)", "2020-01-31 16:05"},
           {"Time (UTC−7)", "2020-01-31 07:05"},
           {"Time (UTC+2)", "2020-01-31 16:05"}}) {
    EXPECT_EQ(
        Outcome(absl::StrCat(names, ",lat,lon\n", cells, ",47.5,-8.25\n"), {.time_zone = "UTC"}),
        kOneFix)
        << names << " " << cells;
  }
}

TEST(TablesTest, EveryWayToWriteAPlaceGivesTheSameOne) {
  for (const auto& [names, cells] : std::vector<std::pair<std::string, std::string>>{
           {"Latitude [°];Longitude [°]", "47,500;−8,250"},
           {"lat_dd;long_dd", "47.5N;W 8.25"},
           {"lat;lon", "47°30'00\"N;8° 15.0' W"},
           {"lat;lon", "47.5;351.75"},
           {"lat;N/S;lon;E/W", "47.5;N;8.25;W"},
           {"Lat;Lat_NS;Lon;Lon_EW", "47.5;N;8.25;W"},
           {"Lat;Hemisphere;Lon;Hemisphere.1", "47.5;N;8.25;W"},
           {"Lat;Lon;Hemisphere", "47.5;-8.25;south"},
           {"Lat_deg;Lat_min;Lon_deg;Lon_min;Lat_dd;Lon_dd", "47;30;-8;15;47.5;-8.25"},
           {"Lat (N);Long (W)", "47.5;8.25"},
           {"X;Y", "-8.25;47.5"},
           {"WKT", "POINT (-8.25 47.5)"},
           {"Iridium Latitude;Iridium Longitude;GPS Latitude;GPS Longitude", "1;2;47.5;-8.25"}}) {
    EXPECT_EQ(Outcome(absl::StrCat("timestamp;", names, "\n2020-01-31 14:05;", cells, "\n")),
              kOneFix)
        << names << " " << cells;
  }
}

TEST(TablesTest, KnowsMakersLayoutsAndTheirTimesAreUtc) {
  for (const auto& [layout, text] : std::vector<std::pair<std::string, std::string>>{
           {"Ornitela",
            "device_id,device_name,UTC_datetime,datatype,Latitude,Longitude\n"
            "7,Anna,2020-01-31 14:05:00,GPS,47.5,-8.25\n"},
           {"Lotek",
            "Product ID: Anna,,\n\nGMT Time,Latitude,Longitude,Duration,DOP\n"
            "1/31/2020 14:05,47.5,-8.25,40,2\n"},
           {"Lotek",
            "DeviceID,DevName,RecDateTime,Latitude,Longitude\n7,Anna,2020-01-31T14:05:00,47.5,-8."
            "25\n"},
           {"Vectronic",
            "idcollar,acquisitiontime,scts,latitude,longitude\n"
            "Anna,2020-01-31T14:05:00,2020-02-01T00:00:00,47.5,-8.25\n"},
           {"Vectronic",
            "CollarID,AnimalID,UTC_Date,UTC_Time,Latitude [\xb0],Longitude [\xb0]\n"
            "Anna,N/A,31.01.2020,14:05:00,47.5,-8.25\n"},
           {"Telonics",
            "CTN,Anna\nAcquisition Time,GPS Fix Attempt,GPS Latitude,GPS Longitude\n"
            "2020.01.31 14:05:00,Succeeded,47.5,-8.25\n"},
           {"Argos",
            "Platform ID No.,Latitude,Longitude,Loc. quality,Loc. date,Msg Date\n"
            "Anna,47.5,-8.25,B,01/31/2020 14:05:00,01/31/2020 15:00:00\n"},
           {"Wildlife Computers",
            "a\nb\nc\nName,Day,Time,InitLat,InitLon,Latitude,Longitude\n"
            "Anna,31-Jan-2020,14:05:00,1,2,47.5,-8.25\n"},
           {"Darwin Core",
            "organismID,organismName,eventDate,decimalLatitude,decimalLongitude\n"
            "Anna,,2020-01-31T14:05:00Z,47.5,-8.25\n"}}) {
    ASSERT_EQ(Outcome(text), kOneFix) << text;
    EXPECT_THAT(Must(ReadText(text)).report, HasSubstr("(" + layout + ")"));
  }
}

TEST(TablesTest, TheLastLineCanSettleTheOrderOfDayAndMonth) {
  std::string text = "timestamp,lat,lon\n";
  for (int i = 0; i < 40'000; ++i) text += "01/02/2020 10:00,1.5,1.5\n";
  EXPECT_THAT(Outcome(text),
              AllOf(Refuses("AMBIGUOUS_DATE_ORDER", "--date-order"), HasSubstr("line 2,")));
  const auto first = [](const TablesRead& read) { return read.rows.front(); };
  EXPECT_THAT(first(Must(ReadText(text + "13/02/2020,1,1\n"))), HasSubstr("2020-02-01"));
  EXPECT_THAT(first(Must(ReadText(text + "02/13/2020,1,1\n"))), HasSubstr("2020-01-02"));
  EXPECT_THAT(first(Must(ReadText(text, {.date_order = "mdy"}))), HasSubstr("2020-01-02"));
}

TEST(TablesTest, DatesThatDisagreeOrMayStartWithTheYearAreRefused) {
  EXPECT_THAT(Outcome("timestamp,lat,lon\n13/02/2020,1,1\n02/14/2020,1,1\n",
                      {.skip_unreadable_rows = true}),
              Refuses("AMBIGUOUS_DATE_ORDER", "which line 2 has"));
  EXPECT_THAT(Outcome("timestamp,lat,lon\n20-01-15,1,1\n"), Refuses("AMBIGUOUS_DATE_ORDER", "ymd"));
  EXPECT_THAT(Outcome("timestamp,lat,lon\n09/09/2015,1,1\n"), StartsWith("Anna 2015-09-09"));
}

TEST(TablesTest, ALocalTimeNeedsItsZone) {
  for (const std::string_view name : {"date_time", "timestamp_local", "Timestamp (CET)"}) {
    const std::string text = absl::StrCat(name, ",lat,lon\n2020-01-31 15:05,47.5,-8.25\n");
    EXPECT_THAT(Outcome(text), Refuses("TIME_ZONE_REQUIRED", "--time-zone"));
    EXPECT_EQ(Outcome(text, {.time_zone = "Europe/Berlin"}), kOneFix);
    EXPECT_EQ(Outcome(text, {.time_zone = "UTC+1"}), kOneFix);
    EXPECT_EQ(Outcome("Time zone: Europe/Berlin\n" + text), kOneFix);
  }
  EXPECT_THAT(Outcome("Time zone,Mountain\ntimestamp,lat,lon\n2020-01-31,1,1\n"),
              StartsWith("TIME_ZONE_REQUIRED"));
  EXPECT_EQ(Outcome("time,tz,lat,lon\n2020-01-31 17:05,Africa/Nairobi,47.5,-8.25\n"), kOneFix);
  EXPECT_THAT(Outcome("timestamp,lat,lon\n2020-01-31 15:05 IST,1,1\n"),
              StartsWith("TIME_ZONE_REQUIRED"));
  EXPECT_EQ(Outcome("GMT,lat,lon\n2020-01-31 14:05,47.5,-8.25\n", {.time_zone = "Asia/Tokyo"}),
            kOneFix);
}

TEST(TablesTest, ATimestampIsNotUtcIfTheFileHintsAtAnotherZone) {
  for (const std::string_view head : {"Timestamp_EST", "Timestamp (Eastern Time)",
                                      "Timestamp (UTC-4.5)", "All times are local\ntimestamp"}) {
    const std::string text = absl::StrCat(head, ",lat,lon\n2020-01-31 09:05,47.5,-8.25\n");
    EXPECT_THAT(Outcome(text), Refuses("TIME_ZONE_REQUIRED", "--time-zone")) << head;
    EXPECT_EQ(Outcome(text, {.time_zone = "UTC-5"}), kOneFix) << head;
  }
}

TEST(TablesTest, WholeDegreesAreNotReadWithoutTheirMinutes) {
  EXPECT_THAT(Outcome("timestamp,Lat_deg,Lat_min,Lon_deg,Lon_min\n2020-01-31 14:05,47,30,-8,15\n"),
              StartsWith("NO_TRACK_COLUMNS"));
}

TEST(TablesTest, AColumnOfAmAndPmMustFitTheTimes) {
  const auto outcome = [](std::string_view cells) {
    return Outcome(absl::StrCat("timestamp,AM/PM,lat,lon\n2020-01-31 ", cells, ",1,1\n"));
  };
  EXPECT_EQ(outcome("12:30,a.m."), Outcome("timestamp,lat,lon\n2020-01-31 00:30,1,1\n"));
  EXPECT_EQ(outcome("12:30,PM"), Outcome("timestamp,lat,lon\n2020-01-31 12:30,1,1\n"));
  EXPECT_THAT(outcome("14:05,AM"), HasSubstr("is not the AM or PM"));
}

TEST(TablesTest, AShortYearPrecedesANamedMonthOnlyIfTheUserSaysSo) {
  EXPECT_EQ(Outcome("timestamp,lat,lon\n31-Jan-20 14:05,47.5,-8.25\n"), kOneFix);
  EXPECT_EQ(Outcome("timestamp,lat,lon\n20-Jan-31 14:05,47.5,-8.25\n", {.date_order = "ymd"}),
            kOneFix);
}

TEST(TablesTest, NamesTimesThatASpreadsheetDestroyed) {
  for (const std::string_view time : {"41:07.0", "12:07.5", "########", "1.58E+09"}) {
    EXPECT_THAT(Outcome(absl::StrCat("timestamp,lat,lon\n", time, ",1,1\n")),
                Refuses("DESTROYED_TIME", "spreadsheet"));
  }
  EXPECT_THAT(Outcome("UTC date,time,lat,lon\n2020-01-31,12:07.5,1,1\n"),
              StartsWith("DESTROYED_TIME"));
}

TEST(TablesTest, ProjectedCoordinatesNeedTheirSystem) {
  // A zone's middle meridian is at 500 km, and the equator at 0 or at 10,000 km.
  const auto in = [](std::string_view zone, std::string_view northing,
                     const ReadingOptions& options = {}) {
    return Outcome(absl::StrCat("timestamp,easting,northing,", zone.empty() ? "a" : "zone",
                                "\n2020-01-31,\"500,000\",", northing, ",", zone, "\n"),
                   options);
  };
  EXPECT_THAT(in("", "0"), Refuses("CRS_REQUIRED", "--crs"));
  EXPECT_THAT(in("", "0", {.crs = "EPSG:32612"}), HasSubstr(" 0 -111"));
  EXPECT_THAT(in("12N", "0"), HasSubstr(" 0 -111"));
  EXPECT_THAT(in("37M", "10000000"), HasSubstr(" 0 39"));
  EXPECT_THAT(in("37S", "10000000"), HasSubstr(" 0 39"));
  EXPECT_THAT(in("37S", "4000000"), StartsWith("CRS_REQUIRED"));
  EXPECT_THAT(in("37", "0"), StartsWith("CRS_REQUIRED"));
  EXPECT_EQ(Outcome("timestamp,lat,lon\n2020-01-31 14:05,47.5,-8.25\n", {.crs = "EPSG:32612"}),
            kOneFix);
}

TEST(TablesTest, SwappedCoordinatesNeedTheUsersWord) {
  constexpr std::string_view kText = "timestamp,lat,lon\n2020-01-31,-115.5,51.5\n";
  EXPECT_THAT(Outcome(kText), HasSubstr("--swap-coordinates"));
  EXPECT_THAT(Outcome(kText, {.swap_coordinates = true}), HasSubstr(" 51.5 -115.5"));
}

TEST(TablesTest, FindsTheAnimalOrAsks) {
  const auto animals = [](std::string_view names, std::string_view a, std::string_view b,
                          const ReadingOptions& options = {}) {
    return Outcome(absl::StrCat(names, ",timestamp,lat,lon\n", a, ",2020-01-01,1,1\n", b,
                                ",2020-01-02,1,1\n", a == "1" ? "3" : b, ",2020-01-03,1,1\n"),
                   options);
  };
  EXPECT_THAT(animals("fix_id", "1", "2"), StartsWith("Anna "));
  EXPECT_THAT(animals("id,WolfID", "5,Akela", "6,Raksha"), StartsWith("Akela "));
  EXPECT_THAT(animals("id", "1", "2"), Refuses("ANIMAL_REQUIRED", "--animal"));
  EXPECT_THAT(animals("id", "1", "2", {.animal = "Bo"}), StartsWith("Bo "));
  EXPECT_THAT(animals("wolf_id,pack_id", "a,b", "c,b"), Refuses("ANIMAL_REQUIRED", "--column"));
  EXPECT_THAT(animals("Tier", "Bo", "Cy", {.columns = {"animal=tier"}}), StartsWith("Bo "));
  EXPECT_THAT(animals("Tier", "Bo", "Cy", {.columns = {"animal=Tor"}}),
              StartsWith("INVALID_COLUMN"));
  EXPECT_THAT(animals("collar", "7", "7"), StartsWith("7 "));
  EXPECT_THAT(animals("collar", "7", "7", {.columns = {"animal="}}), StartsWith(" 2020"));
}

TEST(TablesTest, JoinedExportsKeepTheirOwnAnimalsAndColumns) {
  EXPECT_THAT(Must(ReadText("Product ID: 1\nGMT Time,Latitude,Longitude\n2020-01-01,1,2\n"
                            "Product ID: 2\nGMT Time,Latitude,Longitude\n2020-01-01,3,4\n"
                            "Longitude,Latitude,GMT Time,animal\n6,5,2020-01-01,3\n"))
                  .rows,
              ElementsAre("1 2020-01-01 00:00:00.000 1 2", "2 2020-01-01 00:00:00.000 3 4",
                          "3 2020-01-01 00:00:00.000 5 6"));
}

TEST(TablesTest, RemarksAreCountedAndBadRowsAreLeftOutOnlyOnRequest) {
  const std::string text =
      "timestamp,lat,lon\nUTC,deg,deg\n2020-01-31 14:05,47.5,-8.25\n# checked\nTotal,47.5,\n";
  EXPECT_EQ(Outcome(text), kOneFix);
  EXPECT_THAT(Must(ReadText(text)).report, HasSubstr("Left out 3 rows"));
  for (const std::string_view bad :
       {",1,1\n", "2020-01-01,1\n", "2020-01-01,1,1,1\n", "2020-01-0", "2020-01-01;1;1\n"}) {
    EXPECT_THAT(Outcome(absl::StrCat(text, bad)),
                AllOf(HasSubstr("line 6"), HasSubstr("--skip-unreadable-rows")));
    EXPECT_EQ(Outcome(absl::StrCat(text, bad), {.skip_unreadable_rows = true}), kOneFix);
  }
}

TEST(TablesTest, ADecimalCommaIsToldFromThousandsByTheCoordinates) {
  EXPECT_THAT(
      Must(ReadText(
               "timestamp;lat;lon;error radius\n2020-01-01;1;1;1,500\n2020-01-02;1,5;1;1.200,5\n"))
          .errors_m,
      ElementsAre(1.5, 1200.5));
  EXPECT_THAT(
      Must(ReadText("timestamp;lat;lon;error radius\n2020-01-01;1;1;1,500\n2020-01-02;1.5;1;2\n"))
          .errors_m,
      ElementsAre(1500, 2));
}

TEST(TablesTest, BesideDecimalCommasAPointPartsThousands) {
  EXPECT_THAT(Must(ReadText("timestamp;lat;lon;error radius\n2020-01-01;1,5;1;1.893\n")).errors_m,
              ElementsAre(1893));
}

TEST(TablesTest, TextHasOneEncoding) {
  const std::string header = "timestamp,lat,lon,animal\n2020-01-01,1,1,";
  EXPECT_THAT(Outcome(header + "K\xf6ln"), StartsWith("Köln "));
  EXPECT_THAT(Outcome(header + "\xa3ukasz", {.encoding = "windows-1250"}), StartsWith("Łukasz "));
  EXPECT_THAT(Outcome(header + "Köln\n2020-01-02,1,1,K\xf6ln\n"),
              HasSubstr("line 3: the byte 0xf6 is not UTF-8"));
  EXPECT_THAT(Outcome(header, {.encoding = "runes"}), StartsWith("INVALID_ENCODING"));
}

TEST(TablesTest, CellsAreReadLikeTextAndATableWithNoTracksCanBePassedOver) {
  Tables tables = Must(MakeTables());
  tables.StartText({.file = "readme.txt"});
  Must(tables.AddText("Time, and again.\n"));
  EXPECT_EQ(Reason(tables.EndTable()), kNoTrackColumns);
  tables.StartCells({.file = "book.xlsx/Sheet 1", .animal = "Anna", .times_are_utc = true});
  Must(tables.AddRow({"Storks"}));
  Must(tables.AddRow({}));
  Must(tables.AddRow({"", "time", "lat", "lon", "note"}));
  Must(tables.AddRow({"", "2020-01-31 14:05", "47.5", "-8.25"}));
  Must(tables.EndTable());
  EXPECT_THAT(Must(FinishTables(std::move(tables))).rows, ElementsAre(kOneFix));
}

TEST(TablesTest, AnEndlessLineIsRefusedWithinTwoMebibytes) {
  for (const std::string_view start : {"", "timestamp,lat,lon\n", "timestamp,lat,lon\n\""}) {
    for (const char filler : {'x', ',', ' ', '"', '\xe9'}) {
      Tables tables = Must(MakeTables());
      tables.StartText({.file = "endless"});
      Must(tables.AddText(start));
      EXPECT_EQ(Reason(tables.AddText(std::string(2 << 20, filler))), "ROW_TOO_LONG")
          << start << filler;
    }
  }
}

}  // namespace
}  // namespace misa::ingestion

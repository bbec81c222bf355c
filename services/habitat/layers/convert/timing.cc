#include "services/habitat/layers/convert/timing.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace misa::habitat {
namespace {

using absl::CivilMonth;
using absl::CivilSecond;
using absl::CivilYear;
using Stamps = std::vector<Stamp>;

constexpr int64_t kSecondsPerDay = 86'400;
constexpr int kFirstRealYear = 1583;  // Climatologies use year 0 or 1.
constexpr int kLastRealYear = 9998;

int64_t Seconds(CivilSecond time) { return time - CivilSecond(1970); }

// What `read` finds for each slice, or nothing unless it finds something different for each.
template <typename Read>
Stamps DistinctStamps(absl::Span<const Slice> slices, Read read) {
  Stamps stamps;
  std::set<CivilSecond> seen;
  for (const Slice& slice : slices) {
    const std::optional<Stamp> stamp = read(slice);
    if (!stamp || !seen.insert(stamp->time).second) return {};
    stamps.push_back(*stamp);
  }
  return stamps;
}

std::optional<Stamp> MonthStamp(std::optional<int> month) {
  if (!month || *month < 1 || *month > 12) return std::nullopt;
  return Stamp{CivilMonth(1, *month), Stamp::Kind::kMonth};
}

// The month in the one word by which a name differs from `other`: "tavg_07.tif", "rain-jul.tif".
std::optional<Stamp> FindMonth(std::string_view name, std::string_view other, bool allow_number) {
  const auto split = [](std::string_view text) -> std::vector<std::string_view> {
    return absl::StrSplit(text, absl::ByAnyChar("-_. "));
  };
  const std::vector<std::string_view> words = split(name);
  const auto word = std::ranges::mismatch(words, split(other)).in1;
  if (word == words.end()) return std::nullopt;
  if (const std::optional<int> month = ParseMonthName(*word)) return MonthStamp(month);
  int number = 0;
  const std::string_view digits = word->substr(word->find_last_not_of("0123456789") + 1);
  return allow_number && absl::SimpleAtoi(digits, &number) ? MonthStamp(number) : std::nullopt;
}

Stamps StampsFromNames(absl::Span<const Slice> slices, std::string Slice::* name, bool monthly) {
  Stamps stamps =
      DistinctStamps(slices, [&](const Slice& slice) { return FindStamp(slice.*name); });
  if (!stamps.empty()) return stamps;
  return DistinctStamps(slices, [&](const Slice& slice) {
    const Slice& other = &slice == &slices.front() ? slices.back() : slices.front();
    return FindMonth(slice.*name, other.*name, monthly);
  });
}

absl::StatusOr<Stamps> StampsFromSettings(const v1::AddLayerRequest& settings, int slice_count) {
  if (settings.dates_size() != slice_count) {
    return Refuse("INVALID_DATES", "There are ", slice_count, " grids and ", settings.dates_size(),
                  " dates. Give one date for each band of each file, in order.");
  }
  Stamps stamps;
  for (const std::string& text : settings.dates()) {
    const std::optional<Stamp> stamp = ParseStamp(text);
    if (!stamp) {
      return Refuse("INVALID_DATES", "\"", Excerpt(text),
                    "\" is not a date. Write 2022, 2022-08, 2022-08-15 or 2022-08-15T06:00.");
    }
    stamps.push_back(*stamp);
  }
  return stamps;
}

absl::StatusOr<Stamps> FindStamps(absl::Span<const Slice> slices,
                                  const v1::AddLayerRequest& settings, Warnings& warnings) {
  if (!settings.dates().empty()) return StampsFromSettings(settings, slices.size());
  Stamps stamps;
  for (const Slice& slice : slices) {
    if (slice.stamp) stamps.push_back(*slice.stamp);
  }
  if (stamps.size() == slices.size()) return stamps;
  const bool monthly = settings.timing() == v1::Layer::TIMING_MONTHLY;
  stamps = StampsFromNames(slices, &Slice::description, monthly);
  if (stamps.empty()) stamps = StampsFromNames(slices, &Slice::file_name, monthly);
  if (stamps.empty() && slices.size() == 12) {
    stamps = StampsFromNames(slices, &Slice::file_name, /*monthly=*/true);
    if (!stamps.empty())
      warnings.emplace_back("The files' numbers, 1 to 12, were taken as months.");
  }
  if (!stamps.empty()) return stamps;

  const bool one_file = slices.back().file == 0;
  const bool nameless = std::ranges::all_of(slices, &std::string::empty, &Slice::description);
  if (slices.size() == 12 && (monthly || (one_file && nameless))) {
    warnings.emplace_back("The 12 grids carry no dates, and were taken as January to December.");
    for (int month = 1; month <= 12; ++month) stamps.push_back(*MonthStamp(month));
    return stamps;
  }
  if (slices.size() > 1 && slices[1].file == 0 &&
      settings.timing() == v1::Layer::TIMING_UNSPECIFIED) {
    return Refuse("BAND_REQUIRED", slices.front().file_name,
                  " has these bands: ", ListBands(slices),
                  ". Choose one with --band. If they are times, add --timing monthly or --dates.");
  }
  return Refuse("DATES_REQUIRED", "The grids' dates are in neither the files nor their names. ",
                "Give one for each of the ", slices.size(), " with --dates 2022-08,2022-09,...");
}

absl::StatusOr<Schedule> MonthlySchedule(const Stamps& stamps, Warnings& warnings) {
  Schedule schedule = {.monthly = true};
  std::set<int> months;
  for (const Stamp& stamp : stamps) {
    const int month = stamp.time.month();
    if (stamp.kind == Stamp::Kind::kYear || !months.insert(month).second) {
      return Refuse("INVALID_DATES", "A monthly layer takes one grid for each month, and these ",
                    stamps.size(),
                    " are not that. Use --timing dated or --dates, or average them.");
    }
    schedule.periods.push_back({month, month + 1, static_cast<int>(schedule.periods.size())});
  }
  std::ranges::sort(schedule.periods, {}, &Period::start);
  if (months.size() < 12) {
    warnings.push_back(absl::StrCat("Only ", months.size(), " of the 12 months have values."));
  }
  return schedule;
}

// The lower median of the gaps between rising times, so that holes in a series do not count.
int64_t UsualGap(const Stamps& stamps) {
  std::vector<int64_t> gaps;
  for (size_t i = 1; i < stamps.size(); ++i) gaps.push_back(stamps[i].time - stamps[i - 1].time);
  std::ranges::sort(gaps);
  return gaps.empty() ? 0 : gaps[(gaps.size() - 1) / 2];
}

// Monthly and yearly means are stamped at the start, middle or end of what they cover.
Stamp::Kind KindOfSeries(const Stamps& stamps, int64_t gap) {
  const auto [earliest, latest] =
      std::ranges::minmax(stamps, {}, [](const Stamp& s) { return s.time.day(); });
  const double gap_days = static_cast<double>(gap) / kSecondsPerDay;
  if (latest.time.day() - earliest.time.day() <= 3) {
    if (gap_days >= 28 && gap_days <= 31) return Stamp::Kind::kMonth;
    if (gap_days >= 360 && gap_days <= 366) return Stamp::Kind::kYear;
  }
  const auto at_midnight = [](const Stamp& s) { return s.time == absl::CivilDay(s.time); };
  return std::ranges::all_of(stamps, at_midnight) ? Stamp::Kind::kStart : stamps.front().kind;
}

// Some files end a month, a season or a year on its last day, and mean all of that day.
Period StatedPeriod(CivilSecond start, CivilSecond end) {
  const absl::CivilDay next_day = absl::CivilDay(end) + 1;
  const bool ends_a_month =
      next_day.day() == 1 && start.day() == 1 && end - start > 26 * kSecondsPerDay;
  return {Seconds(start), Seconds(ends_a_month ? CivilSecond(next_day) : end)};
}

// `stamps` rise. A `length` of 0 is their usual gap.
std::vector<Period> PeriodsOf(const Stamps& stamps, int64_t length) {
  const int64_t gap = length > 0 ? length : UsualGap(stamps);
  const Stamp::Kind series = KindOfSeries(stamps, gap);
  std::vector<Period> periods;
  for (const auto& [time, own_kind, end] : stamps) {
    Stamp::Kind kind = own_kind < Stamp::Kind::kStart ? own_kind : series;
    if (length > 0) kind = Stamp::Kind::kStart;
    if (length == 0 && end && *end > time) {
      periods.push_back(StatedPeriod(time, *end));
    } else if (kind == Stamp::Kind::kYear) {
      periods.push_back({Seconds(CivilYear(time)), Seconds(CivilYear(time) + 1)});
    } else if (kind == Stamp::Kind::kMonth) {
      periods.push_back({Seconds(CivilMonth(time)), Seconds(CivilMonth(time) + 1)});
    } else {
      const int64_t start = Seconds(time) - (kind == Stamp::Kind::kMoment ? gap / 2 : 0);
      // Ten-day periods have an eleventh day in some months.
      if (length == 0 && !periods.empty() && start - periods.back().end <= gap / 4) {
        periods.back().end = start;
      }
      periods.push_back({start, start + gap});
    }
  }
  return periods;
}

absl::StatusOr<Schedule> DatedSchedule(const Stamps& stamps, double period_days,
                                       Warnings& warnings) {
  std::vector<int> order(stamps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int step) { return stamps[step].time; });
  Stamps rising;
  for (const int step : order) {
    const CivilSecond time = stamps[step].time;
    if (time.year() < kFirstRealYear || time.year() > kLastRealYear) {
      return Refuse("INVALID_DATES", "A grid is dated in the year ", time.year(),
                    ". Use --timing monthly, or give the real dates with --dates.");
    }
    if (!rising.empty() && rising.back().time == time) {
      return Refuse("INVALID_DATES", "Two grids are dated ", absl::FormatCivilTime(time),
                    ". Leave one out, or give the dates with --dates.");
    }
    rising.push_back(stamps[step]);
  }
  Schedule schedule = {.periods = PeriodsOf(rising, std::llround(period_days * kSecondsPerDay))};
  if (schedule.periods.front().end == schedule.periods.front().start) {
    return Refuse("DATES_REQUIRED",
                  "One date does not say how long a grid holds. Add --period-days.");
  }
  const Period& first = schedule.periods.front();
  if (Seconds(rising.front().time) - first.start > 31 * kSecondsPerDay &&
      first.start == Seconds(CivilYear(rising.front().time))) {
    warnings.emplace_back(
        "Each grid was taken to hold for its whole calendar year. If it does not, add "
        "--period-days.");
  }
  for (size_t i = 0; i < order.size(); ++i) schedule.periods[i].step = order[i];
  std::ranges::stable_sort(schedule.periods, {}, &Period::start);
  return schedule;
}

}  // namespace

absl::StatusOr<Schedule> PlanSchedule(absl::Span<const Slice> slices,
                                      const v1::AddLayerRequest& settings, Warnings& warnings) {
  v1::Layer::Timing timing = settings.timing();
  const bool has_times = !settings.dates().empty() || settings.period_days() > 0;
  if (timing == v1::Layer::TIMING_STATIC && (slices.size() > 1 || has_times)) {
    return Refuse("BAND_REQUIRED", "A static layer is one grid with no dates, and there are ",
                  slices.size(), ". Give one file, and choose with --band.");
  }
  if (slices.size() == 1 && !has_times && timing <= v1::Layer::TIMING_STATIC) {
    if (timing == v1::Layer::TIMING_UNSPECIFIED &&
        (slices.front().stamp || FindStamp(slices.front().file_name))) {
      warnings.emplace_back(
          "Its one grid holds at all times. To keep it to its date, add --timing dated.");
    }
    return Schedule();
  }
  ABSL_ASSIGN_OR_RETURN(const Stamps stamps, FindStamps(slices, settings, warnings));
  if (timing == v1::Layer::TIMING_UNSPECIFIED) {
    const bool yearless = (slices.front().climatology && settings.dates().empty()) ||
                          stamps.front().time.year() < kFirstRealYear;
    timing = yearless ? v1::Layer::TIMING_MONTHLY : v1::Layer::TIMING_DATED;
    if (!yearless && stamps.size() == 12 && !has_times && MonthlySchedule(stamps, warnings).ok()) {
      warnings.emplace_back(
          "If these 12 months stand for every year, add it with --timing monthly.");
    }
  }
  return timing == v1::Layer::TIMING_MONTHLY
             ? MonthlySchedule(stamps, warnings)
             : DatedSchedule(stamps, settings.period_days(), warnings);
}

std::string ListBands(absl::Span<const Slice> slices) {
  std::vector<std::string> bands;
  for (const Slice& slice : slices) {
    if (slice.file != slices.front().file) break;
    bands.push_back(slice.description.empty()
                        ? absl::StrCat(slice.band)
                        : absl::StrCat(slice.band, " (", slice.description, ")"));
  }
  return ListChoices(std::move(bands));
}

}  // namespace misa::habitat

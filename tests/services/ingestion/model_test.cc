// Random writes, checked against a model that keeps one map and judges it whole every time.

#include <map>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "common/rpc/convert.h"
#include "services/ingestion/judging/judge.h"
#include "tests/services/ingestion/fixture.h"

namespace misa::ingestion {
namespace {

constexpr int kHourCount = 14'000;  // Several chunks.

// A walk with spikes, and runs of bad fixes of every length.
Fix FixAt(int hour) {
  Fix fix = WalkFix(hour);
  if (hour % 37 == 0 || hour % 200 < hour / 200 % 30) fix.place.latitude -= 1 + hour / 200 % 4;
  return fix;
}

struct Model {
  // The hours of usable fixes. Also sets each row's verdict.
  std::vector<int> Judge() {
    std::vector<std::vector<int>> pieces(1);
    int streak = 0;
    for (auto& [hour, row] : rows) {
      row.verdict = deployment.Contains(hour) ? Verdict::kUsable : Verdict::kOutsideDeployment;
      if (row.mark() == Mark::kHidden) row.verdict = Verdict::kHidden;
      streak = row.is_usable() ? 0 : streak + 1;
      if (row.is_usable()) pieces.back().push_back(hour);
      if (streak == kMaxBridgedRows) pieces.emplace_back();
    }
    std::vector<int> usable;
    for (const std::vector<int>& hours : pieces) {
      std::vector<Waypoint> track(hours.size());
      std::ranges::transform(hours, track.begin(), [](int hour) {
        return Waypoint{hour * 3'600'000LL, geo::ToVector(FixAt(hour).place)};
      });
      const std::vector<Finding> findings = FindJumps(track, limit_kmh);
      for (size_t i = 0; i < hours.size(); ++i) {
        Row& row = rows[hours[i]];
        if (findings[i] == Finding::kJump && row.mark() != Mark::kValid) {
          row.verdict = Verdict::kImpossibleJump;
        } else {
          usable.push_back(hours[i]);
        }
      }
    }
    return usable;
  }

  std::map<int, Row> rows;
  TimeRange deployment = TimeRange::All();  // In hours.
  int limit_kmh = 150;
};

class ModelTest : public IngestionTest, public ::testing::WithParamInterface<int> {
 public:
  int Draw(int count) { return static_cast<int>(random() % count); }

  void ImportSome(int first, int last) {
    std::string file = absl::StrCat("visible,", kHeader, "\n");
    const int step = 1 + Draw(3);
    for (int hour = first; hour <= last; hour += step) {
      const bool visible = Draw(20) > 0;
      const geo::LatLng place = FixAt(hour).place;
      absl::StrAppendFormat(&file, "%v,%s,%g,%.10f,a\n", visible, HourText(hour), place.latitude,
                            place.longitude);
      model.rows[hour].file_mark = visible ? Mark::kVisible : Mark::kHidden;
    }
    Import(file);
  }

  // Fresh fixes, and perhaps one from long ago.
  void AppendSome() {
    std::set<int> hours;
    if (Draw(2) == 0) hours.insert(Draw(kHourCount));
    const int next = model.rows.rbegin()->first + 1;
    for (int count = 1 + Draw(Draw(2) == 0 ? 2 : 200); count > 0; --count) {
      hours.insert(next + count - 1);
    }
    std::vector<Fix> fixes;
    for (const int hour : hours) {
      fixes.push_back(FixAt(hour));
      model.rows[hour];
    }
    std::ranges::shuffle(fixes, random);
    Append("a", fixes);
  }

  void MarkSome(int first, int last, Mark mark) {
    mark == Mark::kHidden ? Hide("a", first, last) : Restore("a", first, last);
    for (auto& [hour, row] : model.rows) {
      if (hour < first || hour > last) continue;
      if (mark == Mark::kValid && row.user_mark == Mark::kHidden) {
        row.user_mark = Mark::kNone;
      } else if (mark == Mark::kHidden || row.verdict == Verdict::kHidden ||
                 row.verdict == Verdict::kImpossibleJump) {
        row.user_mark = mark;
      }
    }
  }

  void WriteSomething() {
    const int first = Draw(kHourCount);
    const int last = std::min(first + Draw(Draw(2) == 0 ? 40 : 7000), kHourCount);
    const int choice = Draw(20);
    if (choice < 5) {
      ImportSome(first, last);
    } else if (choice < 13) {
      AppendSome();
    } else if (choice < 17) {
      MarkSome(first, last, choice < 15 ? Mark::kHidden : Mark::kValid);
    } else if (choice == 17) {
      model.deployment = {first / 2, Draw(2) == 0 ? last : 10 * kHourCount};
      Trim("a", model.deployment.start_ms, model.deployment.end_ms);
    } else if (choice == 18) {
      model.limit_kmh = 20 + Draw(400);
      Must(UpdateStudy(absl::StrCat("max_speed_kmh: ", model.limit_kmh)));
    } else {
      Restart();
    }
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  Model model;
};

TEST_P(ModelTest, AnyHistoryOfWritesGivesWhatJudgingItWholeGives) {
  ImportSome(0, kHourCount / 2);
  model.Judge();
  for (int step = 0; step < 60; ++step) {
    WriteSomething();
    const std::vector<int> usable = model.Judge();
    ASSERT_TRUE(Hours("a") == usable) << "after step " << step;
    const v1::Animal animal = Animals().at(0);
    ASSERT_EQ(animal.fix_count(), usable.size());
    ASSERT_EQ(animal.set_aside_count(), model.rows.size() - usable.size());
    if (usable.empty()) continue;
    ASSERT_EQ(rpc::ToTime(animal.first_fix_time()), Hour(usable.front()));
    ASSERT_EQ(rpc::ToTime(animal.last_fix_time()), Hour(usable.back()));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ModelTest, ::testing::Range(1, 4));

}  // namespace
}  // namespace misa::ingestion

#include "absl/crc/crc32c.h"

#include "tests/services/anomaly/model/test_support.h"

namespace misa::anomaly {
namespace {

constexpr int kVersionAt = 8;
constexpr int kChecksumAt = 12;
constexpr int kBodyAt = 16;

// Changes one byte of the body, and mends the checksum.
std::string Forged(std::string bytes, size_t at) {
  bytes[at] = static_cast<char>(bytes[at] ^ 0x5a);
  const auto checksum = static_cast<uint32_t>(absl::ComputeCrc32c(bytes.substr(kBodyAt)));
  return bytes.replace(kChecksumAt, 4, reinterpret_cast<const char*>(&checksum), 4);
}

Monitor After(absl::Span<const Fix> fixes, const Detector& detector = Trained().detector) {
  Monitor monitor(detector);
  for (const Fix& fix : fixes) monitor.Observe(fix);
  return monitor;
}

TEST(ModelFileTest, ALoadedDetectorRaisesTheSameAlerts) {
  for (const Detector& detector : {Trained().detector, Detector()}) {
    const Detector loaded = Must(Detector::Parse(detector.Serialize()));
    EXPECT_EQ(loaded.method(), detector.method());
    EXPECT_EQ(loaded.Serialize(), detector.Serialize());
    EXPECT_EQ(Detect(loaded, "", Unlucky().fixes()), Detect(detector, "", Unlucky().fixes()));
  }
}

TEST(ModelFileTest, DamageAndAnotherFormatAreRefusedByName) {
  const std::string bytes = Trained().detector.Serialize();
  for (const size_t size : {size_t{0}, size_t{10}, bytes.size() - 1}) {
    EXPECT_EQ(Reason(Detector::Parse(bytes.substr(0, size))), "MODEL_DAMAGED");
  }
  std::string changed = bytes;
  ++changed[changed.size() / 2];
  EXPECT_EQ(Reason(Detector::Parse(changed)), "MODEL_DAMAGED");
  changed = bytes;
  ++changed[kVersionAt];
  EXPECT_EQ(Reason(Detector::Parse(changed)), "MODEL_FORMAT_UNSUPPORTED");
  EXPECT_EQ(Reason(Detector::Parse(Monitor({}).Save())), "MODEL_DAMAGED");
}

TEST(ModelFileTest, WrongContentUnderAGoodChecksumIsRefusedOrRuns) {
  const std::string bytes = Trained().detector.Serialize();
  const std::vector<Fix> fixes = Script().Roam(12).Sit(2).fixes();
  int refused_count = 0;
  for (size_t at = kBodyAt; at < bytes.size(); at += at < 300 ? 1 : 211) {
    const absl::StatusOr<Detector> detector = Detector::Parse(Forged(bytes, at));
    refused_count += !detector.ok();
    if (detector.ok()) Detect(*detector, "", fixes);
  }
  EXPECT_GT(refused_count, 0);
}

TEST(SavedMonitorTest, CarriesOnExactlyFromAnyFix) {
  const Script script = Unlucky();
  Monitor steady(Trained().detector, "bird-3");
  Monitor restarted = steady;
  for (size_t i = 0; i < script.fixes().size(); ++i) {
    restarted = Must(Monitor::Restore(Trained().detector, restarted.Save()));
    ASSERT_EQ(restarted.OpenEpisodes(), steady.OpenEpisodes());
    ASSERT_EQ(restarted.Observe(script.fixes()[i], script.readings()[i]),
              steady.Observe(script.fixes()[i], script.readings()[i]));
  }
  EXPECT_EQ(restarted.Save(), steady.Save());
}

TEST(SavedMonitorTest, KeepsItsOpenEpisodeUnderANewDetector) {
  Script script;
  const Monitor plain = After(script.Roam(10).Sit(3).fixes(), Detector());
  Monitor learned = Must(Monitor::Restore(Trained().detector, plain.Save()));
  EXPECT_TRUE(learned.Observe(script.Sit(0.125).fixes().back()).empty());
  EXPECT_EQ(learned.OpenEpisodes().size(), 1);
  EXPECT_EQ(learned.OpenEpisodes(), plain.OpenEpisodes());
}

TEST(SavedMonitorTest, StopsGrowing) {
  Script script;
  const size_t four_years = After(script.Every(12).Roam(4 * 365).fixes(), Detector()).Save().size();
  EXPECT_EQ(After(script.Roam(6 * 365).fixes(), Detector()).Save().size(), four_years);
  EXPECT_LT(four_years, 25'000);
}

TEST(SavedMonitorTest, WrongContentIsRefusedOrRuns) {
  Script script;
  const std::string bytes = After(script.Roam(12).Sit(3).fixes()).Save();
  EXPECT_EQ(Reason(Monitor::Restore({}, bytes.substr(1))), "MONITOR_DAMAGED");
  const std::vector<Fix> fixes = script.Roam(2).fixes();
  int refused_count = 0;
  for (size_t at = kBodyAt; at < bytes.size(); ++at) {
    absl::StatusOr<Monitor> monitor = Monitor::Restore(Trained().detector, Forged(bytes, at));
    refused_count += !monitor.ok();
    if (!monitor.ok()) continue;
    for (const Fix& fix : absl::MakeSpan(fixes).last(16)) monitor->Observe(fix);
  }
  EXPECT_GT(refused_count, 0);
}

}  // namespace
}  // namespace misa::anomaly

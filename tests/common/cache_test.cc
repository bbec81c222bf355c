#include "common/base/cache.h"

#include "tests/support/status.h"

namespace misa {
namespace {

using testing::Must;

TEST(Cache, DropsTheLeastRecentlyUsedAndForgetsErrors) {
  Cache<std::string> cache(2);
  std::string loads;
  const auto get = [&](const std::string& key) {
    return cache.Get(key, [&]() -> absl::StatusOr<std::shared_ptr<const std::string>> {
      loads += key;
      if (key == "!") return absl::DataLossError("");
      return std::make_shared<std::string>(key);
    });
  };
  for (const std::string key : {"a", "b", "a", "c", "a", "b"}) EXPECT_EQ(*Must(get(key)), key);
  EXPECT_FALSE(get("!").ok());
  EXPECT_FALSE(get("!").ok());
  EXPECT_EQ(loads, "abcb!!");
}

}  // namespace
}  // namespace misa

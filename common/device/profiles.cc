#include "common/device/profiles.h"

#include <algorithm>
#include <array>

namespace misa {
namespace {

using enum Profile::Blas;
using enum Profile::Precision;

constexpr std::string_view kSmallBlocks = "max_split_size_mb:128";
constexpr std::string_view kGiveBackEarly =
    "garbage_collection_threshold:0.6,max_split_size_mb:128";

// clang-format off
constexpr auto kProfiles = std::to_array<Profile>({
    // name      blas    allocator       precision  cap  steps  fused LSTM
    {"gfx942",   kLt,    "",             kFp32,     512, 1,     true},
    {"gfx950",   kLt,    "",             kFp32,     512, 1,     true},
    {"gfx90a",   kLt,    "",             kFp32,     512, 1,     true},
    {"gfx906",   kPlain, "",             kFp32,     256, 1,     true},
    {"gfx1030",  kPlain, "",             kFp32,     256, 1,     true},
    {"gfx1100",  kPlain, "",             kFp32,     256, 1,     true},
    {"gfx1151",  kPlain, kGiveBackEarly, kFp32,     128, 1,     true},
    {"gfx1201",  kLt,    "",             kFp32,      96, 1,     false},
    {"gfx1010",  kPlain, kSmallBlocks,   kFp32,      32, 4,     false,
     "ROCm does not support gfx1010, and it has crashed on real work"},
    {"cautious", kPlain, kSmallBlocks,   kFp32,      32, 4,     false},
    {"nvidia",   kPlain, "",             kFp32,     512, 1,     true},
    {"cpu",      kPlain, "",             kFp32,     512, 1,     true},
});
// clang-format on

const Profile* FindProfile(std::string_view name) {
  const auto* found = std::ranges::find(kProfiles, name, &Profile::name);
  return found == kProfiles.end() ? nullptr : found;
}

}  // namespace

const Profile& CpuProfile() { return *FindProfile("cpu"); }

const Profile& ProfileOf(const Gpu& gpu) {
  const Profile* own =
      FindProfile(gpu.vendor == Vendor::kNvidia ? std::string_view("nvidia") : gpu.target);
  return own != nullptr ? *own : *FindProfile("cautious");
}

}  // namespace misa

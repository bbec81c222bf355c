#include "services/anomaly/model/episode.h"

namespace misa::anomaly {

std::string_view NameOf(Kind kind) {
  constexpr std::array<std::string_view, kKinds.size()> kNames = {
      "stationary", "off route", "timing", "movement", "silent", "implausible", "mortality signal"};
  return kNames[static_cast<int>(kind)];
}

}  // namespace misa::anomaly

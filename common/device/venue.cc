#include "common/device/venue.h"

#include "absl/base/no_destructor.h"

namespace misa {

std::vector<Gpu>& GpusInReach() {
  static absl::NoDestructor<std::vector<Gpu>> gpus;
  return *gpus;
}

}  // namespace misa

// Everything that a detector knows.

#ifndef MISA_SERVICES_ANOMALY_MODEL_MODEL_H_
#define MISA_SERVICES_ANOMALY_MODEL_MODEL_H_

#include <vector>

#include "services/anomaly/model/atlas.h"
#include "services/anomaly/model/autoencoder.h"
#include "services/anomaly/model/signals.h"
#include "services/anomaly/model/tag.h"

namespace misa::anomaly {

// By default, the plain rules.
struct Model {
  // The one that never saw the atlas's animal `self`. Null if there are none.
  const Autoencoder* AutoencoderFor(int self) const {
    if (autoencoders.empty()) return nullptr;
    return &autoencoders[self == Atlas::kStranger ? 0 : self % autoencoders.size()];
  }

  TagNorms tag_norms;
  Atlas atlas;
  std::vector<Autoencoder> autoencoders;
  PerSignal<double> thresholds = kPlainThresholds;
};

}  // namespace misa::anomaly

#endif  // MISA_SERVICES_ANOMALY_MODEL_MODEL_H_

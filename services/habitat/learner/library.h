// XGBoost as device set-up sees it.

#ifndef MISA_SERVICES_HABITAT_LEARNER_LIBRARY_H_
#define MISA_SERVICES_HABITAT_LEARNER_LIBRARY_H_

#include "common/device/device.h"

namespace misa::habitat {

// For RunService() and SetUpDevice(). Its probe fits and scores a small model, and fails if XGBoost
// did that on another device than it was asked to.
ComputeLibrary XgboostLibrary();

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LEARNER_LIBRARY_H_

#ifndef MISA_SERVICES_ROUTE_MODEL_ENSEMBLE_H_
#define MISA_SERVICES_ROUTE_MODEL_ENSEMBLE_H_

#include <vector>

#include "absl/types/span.h"

#include "common/base/progress.h"
#include "common/base/status.h"
#include "services/route/model/library.h"
#include "services/route/model/network.h"
#include "services/route/model/training.h"

namespace misa::route {

// A network needs so many animals, and so many moments at which their future is known.
inline constexpr int kLeastAnimalCount = 3;
inline constexpr int kLeastExampleCount = 300;

// Trains `fold_count` networks. Network i learns nothing from the animals whose index leaves the
// remainder i, so it can be scored on them. Returns none if there is too little to learn from.
absl::StatusOr<std::vector<Network>> TrainEnsemble(const Library& library, int fold_count,
                                                   const TrainingOptions& options,
                                                   const Progress& progress);

// The same, as far as their weights.
absl::StatusOr<std::vector<Learned>> LearnEnsemble(const Library& library, int fold_count,
                                                   const TrainingOptions& options,
                                                   const Progress& progress);

// The route service's Teacher.
absl::StatusOr<Learned> TeachNetwork(const Course& course, int fold, const Seat& seat);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_ENSEMBLE_H_

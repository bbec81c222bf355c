// Reads a model's scores as a reviewer would.

#ifndef MISA_SERVICES_HABITAT_MODEL_FINDINGS_H_
#define MISA_SERVICES_HABITAT_MODEL_FINDINGS_H_

#include "misa/v1/habitat_model.pb.h"

namespace misa::habitat {

// Sets `adds_nothing` and `too_coarse` from the skill's scores and inputs, and adds to `findings`.
void AddFindings(v1::HabitatSkill& skill);

// Whether it keeps under half of its lead over guessing when it goes from new animals to new
// blocks.
bool HasMostlyLearnedPlaces(const v1::HabitatSkill& skill);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_MODEL_FINDINGS_H_

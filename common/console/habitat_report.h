// Habitat models and their scores, for people.

#ifndef MISA_COMMON_CONSOLE_HABITAT_REPORT_H_
#define MISA_COMMON_CONSOLE_HABITAT_REPORT_H_

#include <string>

#include "misa/v1/habitat_model.pb.h"
#include "misa/v1/suitability.pb.h"

namespace misa::console {

// What was contrasted, every method's scores, the layers and the findings.
std::string SkillTable(const v1::HabitatSkill& skill);

// The model and its held-out scores in a line or two, and the warnings.
std::string DescribeBasis(const v1::HabitatBasis& basis);

// "0.72", with "*" after it outside the training range, or "no data".
std::string Suitability(bool known, double suitability, bool outside_training_range);

// The three strongest: "trees 41 (+0.62), cover Cropland (-0.20), rain 3.1 (+0.05)".
std::string MainReasons(const google::protobuf::RepeatedPtrField<v1::HabitatReason>& reasons);

}  // namespace misa::console

#endif  // MISA_COMMON_CONSOLE_HABITAT_REPORT_H_

// Measured skill, for people.

#ifndef MISA_COMMON_CONSOLE_SKILL_REPORT_H_
#define MISA_COMMON_CONSOLE_SKILL_REPORT_H_

#include <string>
#include <string_view>

#include "misa/v1/skill.pb.h"

namespace misa::console {

// Every method's scores and the regions' coverage, with a column for each horizon.
std::string SkillTable(const v1::RouteSkill& skill);

// The alerts of each kind that calibration counted, beside the rate that it aimed for.
std::string SkillTable(const v1::AnomalySkill& skill, double target_per_animal_year);

// How `method` did at the measured horizon nearest to `horizon_days`, in a few sentences.
std::string SkillSummary(const v1::RouteSkill& skill, std::string_view method, int horizon_days);

}  // namespace misa::console

#endif  // MISA_COMMON_CONSOLE_SKILL_REPORT_H_

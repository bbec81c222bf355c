#include "common/geo/proj_operation.h"

#include <proj.h>

#include <cmath>
#include <filesystem>

#include "common/geo/proj_data.h"

namespace misa::geo {

ProjOperation::ProjOperation() : context_(proj_context_create()) {
  proj_log_func(context_, nullptr, [](auto...) {});  // Its messages may hold coordinates.
  if (const std::filesystem::path data = ProjDataDirectory(); !data.empty()) {
    const char* const path = data.c_str();
    proj_context_set_search_paths(context_, 1, &path);
  }
  proj_context_set_enable_network(context_, 0);
}

ProjOperation::~ProjOperation() {
  proj_destroy(operation_);
  proj_context_destroy(context_);
}

bool ProjOperation::Adopt(PJ* operation) {
  operation_ = operation;
  return operation != nullptr;
}

std::pair<double, double> ProjOperation::Apply(double x, double y) const {
  const PJ_COORD point = proj_trans(operation_, PJ_FWD, proj_coord(x, y, 0, HUGE_VAL));
  return {point.xy.x, point.xy.y};
}

}  // namespace misa::geo

// The model's results as protos.

#ifndef MISA_SERVICES_ROUTE_REPLY_H_
#define MISA_SERVICES_ROUTE_REPLY_H_

#include "misa/v1/route.pb.h"
#include "misa/v1/skill.pb.h"
#include "services/route/model/query.h"
#include "services/route/model/skill.h"
#include "services/route/model/summary.h"

namespace misa::route {

// These two need `response.origin` to be set.
void WritePaths(const Paths& paths, int shown_count, const Summary& summary,
                v1::ForecastRouteResponse& response);
void WriteArrival(const Arrival& arrival, int path_count, v1::ForecastRouteResponse& response);

v1::RouteSkill ToProto(const Skill& skill);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_REPLY_H_

#ifndef MISA_SERVICES_ROUTE_SUBJECT_H_
#define MISA_SERVICES_ROUTE_SUBJECT_H_

#include <string>

#include "common/base/status.h"
#include "common/rpc/client.h"
#include "misa/v1/catalog.pb.h"
#include "misa/v1/route.pb.h"
#include "services/route/model/query.h"

namespace misa::route {

// Whose model a request needs.
struct Subject {
  v1::Study study;
  std::string taxon;  // A training::ModelTaxon().
};

// Asks ingestion about a request's study. For a stored animal, also fills in the query's history.
absl::StatusOr<Subject> FindSubject(const rpc::Client& ingestion, const rpc::Call& call,
                                    const v1::ForecastRouteRequest& request, Query& query);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_SUBJECT_H_

#ifndef MISA_SERVICES_ROUTE_MODEL_METHOD_H_
#define MISA_SERVICES_ROUTE_MODEL_METHOD_H_

#include <string_view>

namespace misa::route {

// The ways to forecast. The names are stored in models and shown to clients, so they never change.
inline constexpr std::string_view kStay = "stay";  // Scored for comparison, and never served.
inline constexpr std::string_view kRandomWalk = "random_walk";
inline constexpr std::string_view kAnalogues = "analogues";
inline constexpr std::string_view kNetwork = "network";

// In the scores of CrossValidate(): whichever method each fold's training chose to serve.
inline constexpr std::string_view kServed = "served";

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_METHOD_H_

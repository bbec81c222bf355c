#include "common/server/service.h"

int main() {
  return misa::RunService("habitat", [](const misa::ServiceConfig&) -> std::unique_ptr<misa::Service> {
    struct Empty : misa::Service {
      void AddHandlers(misa::rpc::Router&) override {}
    };
    return std::make_unique<Empty>();
  });
}

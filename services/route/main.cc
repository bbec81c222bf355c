#include "common/server/service.h"
#include "common/torch/runtime.h"
#include "services/route/model/network.h"
#include "services/route/service.h"
#include "services/route/tools/tools.h"

int main(int argc, char** argv) {
  const misa::ComputeLibrary torch = misa::TorchLibrary(misa::route::ProbeNetwork);
  if (argc > 1) return misa::route::RunTool(argc, argv, torch);
  return misa::RunService("route", misa::route::RouteService::Create, torch);
}

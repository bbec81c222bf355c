#include "common/server/service.h"
#include "services/route/service.h"
#include "services/route/tools/tools.h"

int main(int argc, char** argv) {
  if (argc > 1) return misa::route::RunTool(argc, argv);
  return misa::RunService("route", misa::route::RouteService::Create);
}

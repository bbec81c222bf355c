#include "common/server/service.h"
#include "services/anomaly/service.h"
#include "services/anomaly/tools/tools.h"

int main(int argc, char** argv) {
  if (argc > 1) return misa::anomaly::RunTool(argc, argv);
  return misa::RunService("anomaly", misa::anomaly::AnomalyService::Create);
}

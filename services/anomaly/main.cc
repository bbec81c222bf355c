#include "common/server/service.h"
#include "common/torch/runtime.h"
#include "services/anomaly/model/device_check.h"
#include "services/anomaly/service.h"
#include "services/anomaly/tools/tools.h"

int main(int argc, char** argv) {
  const misa::ComputeLibrary torch = misa::TorchLibrary(misa::anomaly::RunFixedAutoencoder);
  if (argc > 1) return misa::anomaly::RunTool(argc, argv, torch);
  return misa::RunService("anomaly", misa::anomaly::AnomalyService::Create, torch);
}

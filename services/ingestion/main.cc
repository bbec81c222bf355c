#include "common/server/service.h"
#include "services/ingestion/service.h"

int main() {
  return misa::RunService("ingestion", [](const misa::ServiceConfig& config) {
    return misa::ingestion::IngestionService::Open(config.home);
  });
}

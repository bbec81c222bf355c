#include "common/server/service.h"
#include "services/story/service.h"
#include "services/story/tools/tools.h"

int main(int argc, char** argv) {
  if (argc > 1) return misa::story::RunTool(argc, argv);
  return misa::RunService("story", misa::story::CreateService);
}

#include "common/server/service.h"
#include "services/memory/automaton/engine.h"
#include "services/memory/service.h"
#include "services/memory/tools/tools.h"

int main(int argc, char** argv) {
  const misa::ComputeLibrary automaton = misa::automaton::AutomatonLibrary();
  if (argc > 1) return misa::memory::RunTool(argc, argv, automaton);
  return misa::RunService("memory", misa::memory::CreateService, automaton);
}

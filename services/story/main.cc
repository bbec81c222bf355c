#include "common/server/service.h"
#include "services/story/service.h"

int main() { return misa::RunService("story", misa::story::CreateService); }

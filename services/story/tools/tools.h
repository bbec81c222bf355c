// What `misa evaluate story` runs.

#ifndef MISA_SERVICES_STORY_TOOLS_TOOLS_H_
#define MISA_SERVICES_STORY_TOOLS_TOOLS_H_

namespace misa::story {

// Runs the tool that the arguments name, and returns the process's exit code.
int RunTool(int argc, char** argv);

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_TOOLS_TOOLS_H_

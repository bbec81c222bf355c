find_package(nlohmann_json CONFIG REQUIRED)
find_package(re2 CONFIG REQUIRED)

misa_library(misa_story_prose
  SOURCES compose.cc edits.cc examples.cc likeness.cc prompt.cc template_writer.cc
          training_example.cc
  PUBLIC misa_rpc misa_story_checker
  PRIVATE nlohmann_json::nlohmann_json re2::re2)

find_package(nlohmann_json CONFIG REQUIRED)

misa_library(misa_story_llm
  SOURCES anthropic.cc clients.cc endpoint.cc openai.cc retry.cc
  PUBLIC misa_rpc
  PRIVATE misa_net absl::random_random nlohmann_json::nlohmann_json)

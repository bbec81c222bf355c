find_package(nlohmann_json CONFIG REQUIRED)

misa_test(story_llm_test
  SOURCES chat_test.cc embedding_test.cc retry_test.cc settings_test.cc stand_in.cc
  PRIVATE misa_story_llm nlohmann_json::nlohmann_json)

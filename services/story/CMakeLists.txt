add_subdirectory(places)
add_subdirectory(checker)
add_subdirectory(prose)
add_subdirectory(launcher)
add_subdirectory(llm)

misa_library(misa_story
  SOURCES service.cc
  PUBLIC misa_server misa_training)

misa_program(misa-story
  SOURCES main.cc
  PRIVATE misa_story)

add_subdirectory(places)

misa_library(misa_story
  SOURCES service.cc
  PUBLIC misa_server misa_training)

misa_program(misa-story
  SOURCES main.cc
  PRIVATE misa_story)

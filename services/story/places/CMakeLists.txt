include(${PROJECT_SOURCE_DIR}/cmake/maps.cmake)
find_package(re2 CONFIG REQUIRED)

misa_library(misa_story_places
  SOURCES gazetteer.cc outlines.cc place_file.cc wording.cc
  PUBLIC misa_geo
  PRIVATE re2::re2)
add_dependencies(misa_story_places maps)

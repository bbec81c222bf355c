# The base map, the map library and the gazetteer, in share/misa beside bin, as when installed.
include_guard(GLOBAL)

option(MISA_MAPS "Download and make the base map and the gazetteer" ON)
add_custom_target(maps)
if(NOT MISA_MAPS)
  return()
endif()

set(share ${PROJECT_BINARY_DIR}/share/misa)
file(GLOB recipe CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/maps/*)
add_custom_command(
  OUTPUT ${share}/gazetteer/places.tsv
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/maps/make.sh ${share}
  DEPENDS ${recipe}
  COMMENT "Placing the base map and the gazetteer")
add_custom_target(map_files DEPENDS ${share}/gazetteer/places.tsv)
add_dependencies(maps map_files)
install(DIRECTORY ${share}/assets ${share}/gazetteer DESTINATION share/misa)

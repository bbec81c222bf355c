# What the gateway serves beside the API, in share/misa beside bin, as when installed.
include(${PROJECT_SOURCE_DIR}/cmake/maps.cmake)

set(share ${PROJECT_BINARY_DIR}/share/misa)
file(MAKE_DIRECTORY ${share})

# A link, so that an edit of the page needs no build.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/atlas ${share}/atlas SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/atlas DESTINATION share/misa OPTIONAL
  FILES_MATCHING REGEX "\\.(html|js|css|svg|png)$")

file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/misa/v1/*.proto)
add_custom_command(
  OUTPUT ${share}/api.binpb
  COMMAND protobuf::protoc --proto_path=${PROJECT_SOURCE_DIR}/proto --include_imports
          --include_source_info --descriptor_set_out=${share}/api.binpb ${protos}
  DEPENDS ${protos}
  COMMENT "Gathering the protos' comments for OpenAPI")
install(FILES ${share}/api.binpb DESTINATION share/misa)

add_custom_target(site DEPENDS ${share}/api.binpb)
add_dependencies(site maps)

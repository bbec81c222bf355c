find_package(httplib CONFIG REQUIRED)
find_package(re2 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/site.cmake)

misa_library(misa_gateway
  SOURCES access.cc backends.cc http_mapping.cc http_server.cc metrics_merge.cc service.cc
          compression.cc openapi.cc site.cc
  PUBLIC misa_server
  PRIVATE re2::re2 ZLIB::ZLIB)
add_dependencies(misa_gateway site)
# Only the header: TLS and compression are off, and the library's own target would turn them on.
target_include_directories(misa_gateway SYSTEM PRIVATE
  $<TARGET_PROPERTY:httplib::httplib,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(misa_gateway PRIVATE CPPHTTPLIB_LISTEN_BACKLOG=1024)

misa_program(misa-gateway SOURCES main.cc PRIVATE misa_gateway)

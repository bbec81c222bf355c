find_package(httplib CONFIG REQUIRED)

misa_library(misa_gateway
  SOURCES access.cc backends.cc http_mapping.cc http_server.cc metrics_merge.cc service.cc
  PUBLIC misa_server)
# Only the header: TLS and compression are off, and the library's own target would turn them on.
target_include_directories(misa_gateway SYSTEM PRIVATE
  $<TARGET_PROPERTY:httplib::httplib,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(misa_gateway PRIVATE CPPHTTPLIB_LISTEN_BACKLOG=1024)

misa_program(misa-gateway SOURCES main.cc PRIVATE misa_gateway)

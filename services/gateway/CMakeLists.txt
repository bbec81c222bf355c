find_package(httplib CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(re2 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/site.cmake)

misa_library(misa_gateway
  SOURCES access/arrival.cc access/caller.cc access/judge.cc access/open_calls.cc access/policy.cc
          access/study_list.cc access/subjects.cc access/token_handlers.cc access/token_store.cc
          access/withdrawals.cc
          public/public_side.cc public/rate_limiter.cc public/reply_cache.cc
          backends.cc door.cc guarded_call.cc service.cc
          http_mapping.cc http_server.cc metrics_merge.cc compression.cc openapi.cc site.cc
          connection_threads.cc http_library.cc
  PUBLIC misa_server misa_storage
  PRIVATE misa_digest OpenSSL::SSL re2::re2 ZLIB::ZLIB)
add_dependencies(misa_gateway site)
# Only the header: the library's own target would also turn on its compression.
target_include_directories(misa_gateway SYSTEM PRIVATE
  $<TARGET_PROPERTY:httplib::httplib,INTERFACE_INCLUDE_DIRECTORIES>)
# An idle connection wakes at the interval only to see whether the server has stopped.
target_compile_definitions(misa_gateway PRIVATE
  CPPHTTPLIB_LISTEN_BACKLOG=1024 CPPHTTPLIB_OPENSSL_SUPPORT
  CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND=200000)

misa_program(misa-gateway SOURCES main.cc PRIVATE misa_gateway)

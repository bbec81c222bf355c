# A project of its own, which scripts/fuzz.sh configures. It needs no protos, and each target names
# only the sources that it reaches.
cmake_minimum_required(VERSION 3.29)
project(misa_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

find_package(absl CONFIG REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(utf8_range CONFIG REQUIRED)

# Abseil was built by GCC and without sanitizers, so its names and layouts must stay as they are.
add_compile_options(-O1 -g1 -fclang-abi-compat=17 -DNDEBUG -DNDEBUG_SANITIZER -D_GLIBCXX_ASSERTIONS
                    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
include_directories(${root})
link_libraries(absl::absl_check absl::flat_hash_map absl::flat_hash_set absl::status
               absl::status_builder absl::statusor absl::str_format absl::strings absl::time
               utf8_range::utf8_validity)

# misa_fuzzer(NAME SOURCES paths from the root... [PRIVATE libraries...]) builds NAME.cc, which
# starts from the inputs in seeds/NAME.
function(misa_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  list(APPEND arg_SOURCES common/base/status.cc common/base/text.cc services/ingestion/rows/text.cc)
  list(TRANSFORM arg_SOURCES PREPEND ${root}/)
  add_executable(${name} ${name}.cc ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
endfunction()

set(containers services/ingestion/containers)
misa_fuzzer(files
  SOURCES common/geo/arcs.cc common/geo/region.cc common/geo/sphere.cc
          ${containers}/exchange.cc ${containers}/kinds.cc ${containers}/convert/gpx.cc
          ${containers}/convert/kml.cc ${containers}/convert/point_table.cc
          ${containers}/convert/sheet_values.cc ${containers}/convert/workbook.cc
          ${containers}/convert/xml.cc services/ingestion/reading/geojson_reader.cc
  PRIVATE LibXml2::LibXml2)

find_library(ICONV_LIBRARY iconv REQUIRED) # FindIconv would pair conda's header with the C library.
find_package(PROJ CONFIG REQUIRED)
find_package(re2 CONFIG REQUIRED)
set(reading column_names columns crs csv_parser csv_splitter datums last_cells location_error
            name_reader notation place_reader preamble reading_settings reference_reader spool
            table_body table_scanner tables text_decoder time_columns time_reader track_reader values
            written_time)
list(TRANSFORM reading REPLACE ".+" "services/ingestion/reading/\\0.cc")
misa_fuzzer(tables
  SOURCES ${reading} common/base/csv.cc common/base/times.cc common/geo/proj_data.cc
          common/geo/proj_operation.cc services/ingestion/rows/cells.cc services/ingestion/rows/row.cc
          tests/services/ingestion/read_tables.cc
  PRIVATE ${ICONV_LIBRARY} PROJ::proj re2::re2)

find_package(OpenSSL REQUIRED)
misa_fuzzer(movebank
  SOURCES common/base/csv.cc common/base/digest.cc services/ingestion/movebank/pages.cc
          services/ingestion/reading/csv_splitter.cc
  PRIVATE OpenSSL::Crypto)

# The three kinds of target in this project, so that all share one set of flags.

add_library(misa_flags INTERFACE)
target_include_directories(misa_flags INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(misa_flags INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare)
# PyTorch's own builds export parts of the C++ library, and their std::filesystem::remove_all
# crashes. The library that is loaded first supplies a symbol, so the real one must come first.
target_link_options(misa_flags INTERFACE LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)

# Everything that a user runs; `./run` builds this and leaves the tests for `./run test`.
add_custom_target(programs)
add_custom_target(unit_tests)

# misa_library(NAME SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...])
function(misa_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC misa_flags ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# misa_program(NAME SOURCES ... PRIVATE libraries...)
function(misa_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE misa_flags ${arg_PRIVATE})
  add_dependencies(programs ${name})
  install(TARGETS ${name})
endfunction()

# misa_test(NAME SOURCES ... PRIVATE libraries...)
function(misa_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE
    misa_flags ${arg_PRIVATE} GTest::gmock_main)
  # Tests compile in half the time unoptimised, and the code under test is optimised anyway.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

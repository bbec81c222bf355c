find_package(hwy CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)

misa_library(misa_automaton
  SOURCES engine.cc frame.cc hamming.cc pcg64.cc projection.cc scalar.cc
  PUBLIC misa_device
  PRIVATE hwy::hwy OpenSSL::Crypto)
# A fused multiply-add rounds once where the rule rounds twice.
target_compile_options(misa_automaton PRIVATE -ffp-contract=off -fno-math-errno)
# Highway's files include themselves, once for each instruction set.
set_source_files_properties(hamming.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

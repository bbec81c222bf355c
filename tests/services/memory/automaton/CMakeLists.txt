find_package(hwy CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)

# The GPU sources as they are, compiled for the CPU against a stand-in for CUDA's header.
misa_library(emulated_gpu
  SOURCES emulation/block.cc emulation/cuda_runtime.cc
          ${PROJECT_SOURCE_DIR}/services/memory/automaton/gpu/runtime.cc
          ${PROJECT_SOURCE_DIR}/services/memory/tools/bench_baseline.cc
  PRIVATE absl::absl_check)
target_include_directories(emulated_gpu PUBLIC emulation)
target_compile_definitions(emulated_gpu PRIVATE MISA_GPU_BUILD)
target_compile_options(emulated_gpu PUBLIC -ffp-contract=off -Wno-unknown-pragmas)
# The sanitizers cannot follow a jump between stacks.
set_source_files_properties(emulation/block.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

misa_test(automaton_test
  SOURCES backends_test.cc engine_test.cc hamming_test.cc inputs_test.cc oscillation_test.cc
  PRIVATE misa_memory_bench_core misa_automaton_core emulated_gpu hwy::hwy OpenSSL::Crypto)

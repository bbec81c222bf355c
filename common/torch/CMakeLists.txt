include(${PROJECT_SOURCE_DIR}/cmake/torch.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/c10d.cmake)

# Apart, so that nothing else sees a GPU toolkit's headers.
misa_library(misa_rank_group SOURCES rank_group.cc PRIVATE torch_c10d)

misa_library(misa_torch
  SOURCES checkpoint.cc course.cc errors.cc optimize.cc rank_main.cc ranks.cc runtime.cc
  PUBLIC misa_device
  PRIVATE misa_process misa_rank_group torch absl::log_globals absl::log_initialize)

# Torch's macros and its compile time stay in the files that include it.
set_source_files_properties(errors.cc optimize.cc runtime.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

misa_library(misa_rank_check SOURCES rank_check.cc PUBLIC misa_torch PRIVATE misa_console)

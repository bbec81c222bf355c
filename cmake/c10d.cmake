# Defines the target `torch_c10d`, for the one file that includes c10d's back ends. It always has
# Gloo, and RCCL or NCCL if MISA_GPU names the toolkit that LibTorch was built with.

include(${PROJECT_SOURCE_DIR}/cmake/gpu.cmake)

add_library(torch_c10d INTERFACE IMPORTED)
target_link_libraries(torch_c10d INTERFACE torch)
target_compile_definitions(torch_c10d INTERFACE USE_DISTRIBUTED USE_C10D_GLOO)

set(stand_ins ${CMAKE_CURRENT_BINARY_DIR}/stand-ins)
foreach(header algorithm common/error context rendezvous/store transport/device)
  file(CONFIGURE OUTPUT ${stand_ins}/gloo/${header}.h CONTENT "#include \"common/torch/gloo_names.h\"\n")
endforeach()
target_include_directories(torch_c10d INTERFACE ${stand_ins} ${PROJECT_SOURCE_DIR})

function(misa_add_gpu_collectives source)
  add_library(torch_nccl INTERFACE IMPORTED)
  if(MISA_GPU STREQUAL hip)
    set(root /opt/rocm)
    target_compile_definitions(torch_nccl INTERFACE __HIP_PLATFORM_AMD__=1 USE_ROCM=1 HIPBLAS_V2)
  else()
    set(root /usr/local/cuda)
    # The wheels beside Torch's have the very NCCL that it loads, and cuBLAS's headers.
    file(GLOB includes ${MISA_TORCH_DIR}/../nvidia/*/include)
  endif()
  misa_gpu_overrides()
  file(GLOB toolkit ${root}/targets/*/include ${root}/targets/*/include/cccl)
  if(NOT toolkit)
    file(GLOB toolkit ${root}/include)
  endif()
  target_include_directories(torch_nccl INTERFACE ${includes} ${toolkit})
  target_compile_definitions(torch_nccl INTERFACE USE_C10D_NCCL)
  target_link_libraries(torch_nccl INTERFACE
    ${torch_lib}/libtorch_${MISA_GPU}.so ${torch_lib}/libc10_${MISA_GPU}.so)

  # A toolkit that lacks a header should cost only this feature.
  if(NOT MISA_HAS_GPU_COLLECTIVES)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    try_compile(MISA_HAS_GPU_COLLECTIVES SOURCES ${source}
      LINK_LIBRARIES torch_c10d torch_nccl OUTPUT_VARIABLE log)
  endif()
  if(MISA_HAS_GPU_COLLECTIVES)
    message(STATUS "Several GPUs can share a training")
    target_link_libraries(torch_c10d INTERFACE torch_nccl)
  else()
    message(WARNING "Several GPUs cannot share a training, since this fails:\n${log}")
  endif()
endfunction()

if(MISA_GPU AND EXISTS ${torch_lib}/libtorch_${MISA_GPU}.so)
  misa_add_gpu_collectives(${PROJECT_SOURCE_DIR}/common/torch/rank_group.cc)
endif()

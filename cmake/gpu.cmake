# Defines misa_gpu_library(), for sources that hold GPU kernels.
#
# They are compiled by a command of their own and not as a CMake language. That way the rest of a
# program keeps the project's compiler, standard library and linker, whatever the GPU's toolkit has.

include_guard(GLOBAL)

set(MISA_GPU "" CACHE STRING "hip or cuda, to build the memory service's kernels; empty for neither")
set(MISA_GPU_ROOT "" CACHE PATH "The GPU's toolkit; empty for /opt/rocm or /usr/local/cuda")
set(MISA_GPU_TARGETS "" CACHE STRING "Such as gfx942;gfx1100 or 80;90; empty for a broad list")
set(MISA_GPU_FLAGS "" CACHE STRING "More options for the GPU's compiler")

# Each vendor's function sets `command` and `libraries`. Neither compiler may fuse a multiply and an
# add, or flush tiny numbers to zero.

function(misa_hip_toolkit)
  set(root /opt/rocm)
  set(targets gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1201)
  misa_gpu_overrides()
  find_program(compiler NAMES amdclang++ clang++ PATHS ${root}/bin ${root}/llvm/bin
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_library(libraries amdhip64 PATHS ${root}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
  list(TRANSFORM targets PREPEND --offload-arch=)
  # NaN is refused before it gets here, and allowing for it adds a tenth to a tick's instructions.
  set(command ${compiler} -x hip --rocm-path=${root} ${targets} -fPIC -Wall -Wextra
    -Wno-missing-field-initializers -ffp-contract=off -fno-gpu-flush-denormals-to-zero
    -Xarch_device -fno-honor-nans)
  return(PROPAGATE command libraries)
endfunction()

function(misa_cuda_toolkit)
  set(root /usr/local/cuda)
  set(targets 75 80 86 89 90)
  misa_gpu_overrides()
  find_program(compiler nvcc PATHS ${root}/bin NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_library(cudart cudart_static PATHS ${root}/lib64 ${root}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
  list(GET targets -1 newest) # A later GPU compiles this one's PTX when it starts.
  list(TRANSFORM targets REPLACE ".+" "-gencode=arch=compute_\\0,code=sm_\\0")
  set(command ${compiler} -x cu -ccbin=${CMAKE_CXX_COMPILER} ${targets}
    -gencode=arch=compute_${newest},code=compute_${newest} -Xcompiler=-fPIC
    --expt-relaxed-constexpr --fmad=false --ftz=false)
  set(libraries ${cudart} ${CMAKE_DL_LIBS} pthread rt)
  return(PROPAGATE command libraries)
endfunction()

macro(misa_gpu_overrides)
  if(MISA_GPU_ROOT)
    set(root ${MISA_GPU_ROOT})
  endif()
  if(MISA_GPU_TARGETS)
    set(targets ${MISA_GPU_TARGETS})
  endif()
endmacro()

# misa_gpu_library(NAME SOURCE). The source sees MISA_GPU_BUILD if a GPU's compiler reads it.
function(misa_gpu_library name source)
  if(NOT MISA_GPU)
    misa_library(${name} SOURCES ${source})
    return()
  elseif(NOT MISA_GPU MATCHES "^(hip|cuda)$")
    message(FATAL_ERROR "MISA_GPU is ${MISA_GPU}. Give hip, cuda or nothing.")
  endif()
  cmake_language(CALL misa_${MISA_GPU}_toolkit)
  separate_arguments(flags UNIX_COMMAND "${MISA_GPU_FLAGS}")
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${command} ${flags} -std=c++20 -O3 -DNDEBUG -DMISA_GPU_BUILD -I${PROJECT_SOURCE_DIR}
            -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
    DEPENDS ${source}
    DEPFILE ${object}.d
    COMMENT "Compiling ${source} as ${MISA_GPU}"
    VERBATIM)
  misa_library(${name} SOURCES ${object} PRIVATE ${libraries})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

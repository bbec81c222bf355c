# Defines the target `torch`, and MISA_GPU_VENDOR: kAmd, kNvidia or kNone, for the GPUs it can use.

set(MISA_TORCH_DIR "" CACHE PATH "An unpacked LibTorch archive or torch wheel, in place of conda's")

if(MISA_TORCH_DIR)
  # Its own CMake files want a CUDA or ROCm toolkit and bring a second Protobuf. We compile no GPU
  # code against it, so its headers and three libraries are enough.
  set(torch_lib ${MISA_TORCH_DIR}/lib)
  if(NOT EXISTS ${torch_lib}/libtorch.so)
    message(FATAL_ERROR "MISA_TORCH_DIR is ${MISA_TORCH_DIR}, which has no lib/libtorch.so.")
  endif()
  add_library(torch INTERFACE IMPORTED GLOBAL)
  target_include_directories(torch INTERFACE
    ${MISA_TORCH_DIR}/include ${MISA_TORCH_DIR}/include/torch/csrc/api/include)
  # Nothing calls libtorch.so, but it is what loads the GPU back end.
  target_link_libraries(torch INTERFACE
    -Wl,--push-state,--no-as-needed,${torch_lib}/libtorch.so,--pop-state
    ${torch_lib}/libtorch_cpu.so ${torch_lib}/libc10.so)
else()
  find_package(Torch CONFIG REQUIRED GLOBAL)
  set(torch_lib ${TORCH_INSTALL_PREFIX}/lib)
endif()

if(EXISTS ${torch_lib}/libtorch_hip.so)
  set(MISA_GPU_VENDOR kAmd CACHE INTERNAL "")
elseif(EXISTS ${torch_lib}/libtorch_cuda.so)
  set(MISA_GPU_VENDOR kNvidia CACHE INTERNAL "")
else()
  set(MISA_GPU_VENDOR kNone CACHE INTERNAL "")
endif()

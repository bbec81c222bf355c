# Compiles the GPU kernels for AMD on a machine with no ROCm. scripts/check-kernels.sh installs it.
# It mixes ROCm versions, so it is for checking only: images are built with a real ROCm.
channels:
  - conda-forge
dependencies:
  - clangxx=21
  - clang-tools=21 # For clang-offload-bundler, which joins the code of several targets.
  - lld=21
  - llvm-tools=21
  - rocm-device-libs=6.4.3
  - hip-runtime-amd=6.3.3
  - libstdcxx-devel_linux-64=15
  - libgcc-devel_linux-64=15
  - sysroot_linux-64=2.28

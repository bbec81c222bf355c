# Compiles the GPU kernels for NVIDIA. scripts/check-kernels.sh installs it.
channels:
  - conda-forge
dependencies:
  - cuda-nvcc-impl=13.0
  - cuda-cudart-static=13.0
  - cuda-cuobjdump=13.0

# libFuzzer comes only with Clang. scripts/fuzz.sh installs it, and takes the libraries from
# environment.yml.
channels:
  - conda-forge
dependencies:
  - clang-22
  - compiler-rt22

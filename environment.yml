# What builds and runs MISA. `./run` installs it; tests/environment.yml adds test and lint tools.
channels:
  - conda-forge
dependencies:
  - gxx=15
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - ccache
  - mold
  - libtorch=2.14.1=cpu_mkl*
  - libgrpc=1.82
  - libprotobuf=7.35.1
  - libabseil=20260526
  - libarrow=25
  - prometheus-cpp=1.3
  - libsqlite
  - zstd
  - zlib
  - xxhash
  - cli11
  - cpp-httplib
  - libcurl
  - openssl
  - nlohmann_json
  - gtest=1.17
  - gmock=1.17

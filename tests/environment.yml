# What tests and lints MISA. `./run test` and `./run lint` install it.
channels:
  - conda-forge
dependencies:
  - python
  - pytest
  - grpcio
  - grpcio-tools
  - grpcurl
  - numpy
  - pandas
  - clang-tools=21
  - clang-format=21
  - buf
  - shellcheck
  - ruff
  - mypy

# What tests and lints MISA. `./run test` and `./run lint` install it.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pytest
  - grpcio
  - grpcio-tools
  - grpcurl
  - aiosmtpd
  - pyyaml
  - prometheus
  - docker-cli
  - docker-buildx
  - docker-compose=2.39 # Later ones ask buildx for its version, which conda-forge's build lacks.
  - numpy
  - pandas
  - gguf
  - huggingface_hub
  - clang-tools=22
  - clang-22 # For its built-in headers, which clang-tidy needs.
  - clang-format=22
  - buf
  - shellcheck
  - ruff
  - mypy
  - typescript
  - biome
  - playwright-python
  - playwright=1.58 # The driver must be of the same release as the Python package.

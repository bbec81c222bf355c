# Serves language models. `./run` installs it for `up --llm`, `up --embedding-model` and the tests.
channels:
  - conda-forge
dependencies:
  - llama.cpp=9222=cpu*

# On a Ryzen AI Max, or with a smaller MISA_LLM_MODEL on a Radeon. SGLang's images support neither.
#
#   docker compose -f compose.yaml -f deploy/compose.ryzen-ai-max.yaml up

x-model: &model
  MISA_LLM_MODEL: ${MISA_LLM_MODEL:-unsloth/Qwen3-30B-A3B-Instruct-2507-GGUF:Q4_K_M}

services:
  story:
    environment: *model
  llm:
    image: ${COMPOSE_PROJECT_NAME:-misa}-llm:llama-rocm
    build: { args: { MODEL_SERVER_IMAGE: "ghcr.io/ggml-org/llama.cpp:server-rocm" } }
    environment: *model
    command: [amd, /opt/misa/libexec/llama-server.sh, --ctx-size, "32768"]
  habitat:
    environment:
      MISA_HABITAT_DEVICE: ${MISA_HABITAT_DEVICE:-cpu} # AMD's XGBoost needs an Instinct.

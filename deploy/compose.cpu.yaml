# With no GPU, and on a Mac or Windows:
#
#   docker compose -f compose.yaml -f deploy/compose.cpu.yaml up

x-service: &service
  platform: linux/amd64 # Docker Desktop emulates it on Apple silicon.
  build: { args: { PLATFORM: cpu } }

x-gpu-service: &gpu-service
  <<: *service
  user: "10001:10001"

x-trainer: &trainer
  platform: linux/amd64
  user: "10001:10001"

x-model: &model
  MISA_LLM_MODEL: ${MISA_LLM_MODEL:-unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M}

services:
  gateway: *service
  ingestion: *service
  route:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-route:cpu
    devices: !reset []
    cap_add: !reset []
  anomaly:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-anomaly:cpu
    devices: !reset []
    cap_add: !reset []
  route-trainer:
    <<: *trainer
    image: ${COMPOSE_PROJECT_NAME:-misa}-route:cpu
    devices: !reset []
    cap_add: !reset []
  anomaly-trainer:
    <<: *trainer
    image: ${COMPOSE_PROJECT_NAME:-misa}-anomaly:cpu
    devices: !reset []
    cap_add: !reset []
  habitat:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-habitat:cpu
    devices: !reset []
    cap_add: !reset []
  memory:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-memory:cpu
    devices: !reset []
    cap_add: !reset []
  story:
    <<: *service
    environment: *model
  llm:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-llm:llama-cpu
    build: { args: { PLATFORM: cpu, MODEL_SERVER_IMAGE: "ghcr.io/ggml-org/llama.cpp:server" } }
    command: cpu /opt/misa/libexec/llama-server.sh --ctx-size 8192 --parallel 1 --cache-ram 1024
    environment: *model
    devices: !reset []
    cap_add: !reset []
  embedding: *service

# On NVIDIA GPUs, with the NVIDIA Container Toolkit and a driver for CUDA 13:
#
#   docker compose -f compose.yaml -f deploy/compose.nvidia.yaml up

x-service: &service
  build: { args: { PLATFORM: cuda } }

x-gpus: &gpus
  deploy:
    resources:
      reservations:
        devices:
          - { driver: nvidia, count: all, capabilities: [gpu] }

x-gpu-service: &gpu-service
  <<: [*service, *gpus]

x-model: &model
  MISA_LLM_MODEL: ${MISA_LLM_MODEL:-Qwen/Qwen3-4B-Instruct-2507} # It fits in half of 24 GB.

services:
  gateway: *service
  ingestion: *service
  route:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-route:cuda
    devices: !reset []
  anomaly:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-anomaly:cuda
    devices: !reset []
  route-trainer:
    <<: *gpus
    image: ${COMPOSE_PROJECT_NAME:-misa}-route:cuda
    devices: !reset []
  anomaly-trainer:
    <<: *gpus
    image: ${COMPOSE_PROJECT_NAME:-misa}-anomaly:cuda
    devices: !reset []
  habitat:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-habitat:cuda
    devices: !reset []
  memory:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-memory:cuda
    devices: !reset []
  story:
    <<: *service
    environment: *model
  llm:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-llm:sglang-cuda
    build: { args: { PLATFORM: cuda, MODEL_SERVER_IMAGE: "lmsysorg/sglang:v0.5.16" } }
    command: [nvidia, /opt/misa/libexec/sglang.sh]
    environment: *model
    devices: !reset []
  embedding: *service

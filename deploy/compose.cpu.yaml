# With no GPU, and on a Mac or Windows:
#
#   docker compose -f compose.yaml -f deploy/compose.cpu.yaml up

x-service: &service
  platform: linux/amd64 # Docker Desktop emulates it on Apple silicon.
  build: { args: { PLATFORM: cpu } }

x-gpu-service: &gpu-service
  <<: *service
  user: "10001:10001"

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

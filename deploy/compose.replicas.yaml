# PostgreSQL, two replicas of each service, and the trainers. Name it after the machine's override:
#
#   docker compose -f compose.yaml -f deploy/compose.replicas.yaml up

x-on-postgres: &on-postgres
  environment:
    MISA_DATABASE_FILE: /etc/misa-database/url
    MISA_DATABASE_READERS:
  volumes: [database-url:/etc/misa-database:ro]
  depends_on:
    postgres: { condition: service_healthy }

x-service: &service
  <<: *on-postgres
  deploy: { replicas: "${MISA_REPLICAS:-2}" }

# Two processes can corrupt one cache of kernels, so each replica gets a volume with no name.
x-gpu-service: &gpu-service
  <<: *service
  volumes: [database-url:/etc/misa-database:ro, /var/cache/misa]

services:
  postgres:
    profiles: !reset []
  gateway:
    <<: *service
    # Each replica takes one port of each range.
    ports: !override
      - ${MISA_HOST:-127.0.0.1}:${MISA_GRPC_PORTS:-50051-50052}:50051
      - ${MISA_HOST:-127.0.0.1}:${MISA_HTTP_PORTS:-8080-8081}:8080
  ingestion: *service
  route: *gpu-service
  anomaly: *gpu-service
  habitat: *gpu-service
  memory: *gpu-service
  story: *service
  route-trainer:
    <<: *on-postgres
    profiles: !reset []
  anomaly-trainer:
    <<: *on-postgres
    profiles: !reset []

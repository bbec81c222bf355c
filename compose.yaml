# MISA on an AMD GPU node: `docker compose up`. docs/deployment.md has the rest.
name: misa

x-container: &container
  pull_policy: never # The images are built here, and a registry's of the same name are not ours.
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging: { driver: json-file, options: { max-size: 10m, max-file: "5" } }

# A setting with no value is passed on only if the shell or .env has it.
x-settings: &settings
  MISA_ADDRESS: gateway:50051
  MISA_INGESTION_ADDRESS: ingestion:50051
  MISA_HABITAT_ADDRESS: habitat:50051
  MISA_ROUTE_ADDRESS: route:50051
  MISA_MEMORY_ADDRESS: memory:50051
  MISA_ANOMALY_ADDRESS: anomaly:50051
  MISA_MESH_SECRET_FILE: /etc/misa-secrets/mesh-secret
  MISA_TOKEN_FILE: /etc/misa-secrets/owner-token
  MISA_COMMAND: docker compose exec gateway misa
  MISA_LOG_LEVEL:
  MISA_THREADS:
  MISA_DEVICE:
  MISA_ROUTE_DEVICE:
  MISA_ANOMALY_DEVICE:
  MISA_HABITAT_DEVICE:
  MISA_MEMORY_DEVICE:
  MISA_REQUIRE_GPU:
  PYTORCH_ALLOC_CONF:

# Each sees every GPU, and pins itself to the one of its slot.
x-gpu-service: &gpu-service
  <<: *container
  devices: [/dev/kfd, /dev/dri]
  cap_add: [SETGID, SETUID] # For the entry point to stop being root.
  depends_on:
    ingestion: { condition: service_healthy }

services:
  gateway:
    <<: *container
    build: { context: ., target: gateway }
    environment: *settings
    volumes: [gateway-data:/var/lib/misa, secrets:/etc/misa-secrets]
    ports:
      - ${MISA_HOST:-127.0.0.1}:${MISA_GRPC_PORT:-50051}:50051
      - ${MISA_HOST:-127.0.0.1}:${MISA_HTTP_PORT:-8080}:8080
    depends_on:
      ingestion: { condition: service_healthy }

  ingestion:
    <<: *container
    build: { context: ., target: ingestion }
    environment: *settings
    volumes: [ingestion-data:/var/lib/misa, secrets:/etc/misa-secrets]

  route:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-route:rocm
    build: { context: ., target: route }
    environment:
      <<: *settings
      MISA_COMMAND: docker compose exec route misa
    volumes: [route-data:/var/lib/misa, route-cache:/var/cache/misa, secrets:/etc/misa-secrets:ro]

  anomaly:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-anomaly:rocm
    build: { context: ., target: anomaly }
    environment:
      <<: *settings
      MISA_COMMAND: docker compose exec anomaly misa
      MISA_SMTP_URL:
      MISA_SMTP_TLS:
      MISA_SMTP_FROM:
      MISA_SMTP_USER:
      MISA_SMTP_PASSWORD:
    volumes: [anomaly-data:/var/lib/misa, anomaly-cache:/var/cache/misa, secrets:/etc/misa-secrets:ro]

  habitat:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-habitat:rocm
    build: { context: ., target: habitat }
    environment:
      <<: *settings
      MISA_COMMAND: docker compose exec habitat misa
    volumes: [habitat-data:/var/lib/misa, habitat-cache:/var/cache/misa, secrets:/etc/misa-secrets:ro]

  memory:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-memory:rocm
    build: { context: ., target: memory }
    environment:
      <<: *settings
      MISA_COMMAND: docker compose exec memory misa
      MISA_MAX_MEMORIES:
    volumes: [memory-data:/var/lib/misa, memory-cache:/var/cache/misa, secrets:/etc/misa-secrets:ro]

  prometheus:
    <<: *container
    build: { context: ., target: prometheus }
    volumes: [prometheus-data:/prometheus]
    ports:
      - 127.0.0.1:${MISA_PROMETHEUS_PORT:-9090}:9090 # It has no log-in, so MISA_HOST leaves it alone.

  grafana:
    <<: *container
    build: { context: ., target: grafana }
    environment:
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/mesh.json
      # On a read-only root, Grafana would unload its Prometheus plug-in and then fail to update it.
      GF_PLUGINS_PREINSTALL_AUTO_UPDATE: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes: [grafana-data:/var/lib/grafana]
    ports:
      - ${MISA_HOST:-127.0.0.1}:${MISA_GRAFANA_PORT:-3000}:3000
    depends_on: [prometheus]

volumes:
  secrets:
  gateway-data:
  ingestion-data:
  route-data:
  route-cache:
  anomaly-data:
  anomaly-cache:
  habitat-data:
  habitat-cache:
  memory-data:
  memory-cache:
  prometheus-data:
  grafana-data:

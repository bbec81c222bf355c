# MISA on an AMD Instinct MI300X or MI325X: `docker compose up`. docs/operations.md has the rest.
#
# For anything else, add files of deploy/ with -f, in this order:
#   1. the machine's: compose.cpu.yaml, .nvidia.yaml, .mi355x.yaml, or for other AMD GPUs .ryzen-ai-max.yaml
#   2. compose.replicas.yaml, for PostgreSQL and two replicas of each service
#   3. compose.own-llm.yaml, to download and serve no model that writes stories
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
x-devices: &devices
  MISA_THREADS:
  MISA_DEVICE:
  MISA_ROUTE_DEVICE:
  MISA_ANOMALY_DEVICE:
  MISA_HABITAT_DEVICE:
  MISA_MEMORY_DEVICE:
  MISA_LLM_DEVICE:
  MISA_REQUIRE_GPU:

# For the services and the trainers alike.
x-process: &process
  MISA_INGESTION_ADDRESS: ingestion:50051
  MISA_MESH_SECRET_FILE: /etc/misa-secrets/mesh-secret
  MISA_LOG_LEVEL:
  MISA_CHECKPOINT_SECONDS:
  PYTORCH_ALLOC_CONF:

x-settings: &settings
  <<: [*devices, *process]
  MISA_ADDRESS: gateway:50051
  MISA_HABITAT_ADDRESS: habitat:50051
  MISA_ROUTE_ADDRESS: route:50051
  MISA_MEMORY_ADDRESS: memory:50051
  MISA_ANOMALY_ADDRESS: anomaly:50051
  MISA_STORY_ADDRESS: story:50051
  MISA_TOKEN_FILE: /etc/misa-secrets/owner-token
  MISA_COMMAND: docker compose exec gateway misa
  MISA_MAX_CALLS:
  MISA_MODEL_MEMORY_MB:

x-mail: &mail
  MISA_SMTP_URL:
  MISA_SMTP_TLS:
  MISA_SMTP_FROM:
  MISA_SMTP_USER:
  MISA_SMTP_PASSWORD:

x-model-key: &model-key
  MISA_MODEL_SERVER_KEY_FILE: /etc/misa-model-key/key

x-llm-model: &llm-model ${MISA_LLM_MODEL:-Qwen/Qwen3-30B-A3B-Instruct-2507}
x-embedding-model: &embedding-model ${MISA_EMBEDDING_MODEL:-ggml-org/bge-m3-Q8_0-GGUF:Q8_0}

# Each sees every GPU, and pins itself to the one of its slot.
x-gpu-service: &gpu-service
  <<: *container
  devices: [/dev/kfd, /dev/dri]
  cap_add: [SETGID, SETUID] # For the entry point to stop being root.
  shm_size: 1g # For RCCL and NCCL. It takes no memory until it is used.
  depends_on:
    ingestion: { condition: service_healthy }

# A trainer is its service's image, and keeps every GPU. The profile `unused` leaves a container off.
x-trainer: &trainer
  <<: *gpu-service
  profiles: [unused]
  environment:
    <<: *process
    MISA_ROLE: trainer
    MISA_TRAINING_DEVICES:
    MISA_REQUIRE_GPU:
    MISA_THREADS:

services:
  gateway:
    <<: *container
    build: { context: ., target: gateway }
    environment:
      <<: *settings
      MISA_PUBLIC_CALLS_PER_SECOND:
      MISA_PUBLIC_CACHE_SECONDS:
      MISA_PUBLIC_CALL_SECONDS:
      MISA_TRUSTED_PROXIES:
      MISA_TILE_URL:
      MISA_TILE_ATTRIBUTION:
    volumes: [gateway-data:/var/lib/misa, secrets:/etc/misa-secrets]
    ports:
      - ${MISA_HOST:-127.0.0.1}:${MISA_GRPC_PORT:-50051}:50051
      - ${MISA_HOST:-127.0.0.1}:${MISA_HTTP_PORT:-8080}:8080
    depends_on:
      ingestion: { condition: service_healthy }

  ingestion:
    <<: *container
    build: { context: ., target: ingestion }
    environment:
      <<: *settings
      MISA_MOVEBANK_URL:
      MISA_MOVEBANK_USER:
      MISA_MOVEBANK_PASSWORD:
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
      <<: [*settings, *mail]
      MISA_COMMAND: docker compose exec anomaly misa
      MISA_SILENCE_GRACE_SECONDS:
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

  # It does not wait for the model servers, since it can do without them.
  story:
    <<: *container
    build: { context: ., target: story }
    environment:
      <<: [*settings, *mail, *model-key]
      MISA_COMMAND: docker compose exec story misa
      MISA_STORY_WRITES:
      MISA_LLM_URL: http://llm:8080
      MISA_LLM_MODEL: *llm-model
      MISA_LLM_KEY_FILE: /etc/misa-model-key/key
      MISA_LLM_TIMEOUT_SECONDS:
      MISA_LLM_RETRIES:
      MISA_EMBEDDING_URL: http://embedding:8080
      MISA_EMBEDDING_MODEL: *embedding-model
      MISA_EMBEDDING_KEY_FILE: /etc/misa-model-key/key
      MISA_EMBEDDING_TIMEOUT_SECONDS:
      MISA_EMBEDDING_RETRIES:
    volumes: [story-data:/var/lib/misa, secrets:/etc/misa-secrets:ro, model-key:/etc/misa-model-key]
    depends_on:
      ingestion: { condition: service_healthy }

  # deploy/compose.replicas.yaml turns these three on.
  route-trainer:
    <<: *trainer
    image: ${COMPOSE_PROJECT_NAME:-misa}-route:rocm
    volumes: [route-data:/var/lib/misa, /var/cache/misa, secrets:/etc/misa-secrets:ro]

  anomaly-trainer:
    <<: *trainer
    image: ${COMPOSE_PROJECT_NAME:-misa}-anomaly:rocm
    volumes: [anomaly-data:/var/lib/misa, /var/cache/misa, secrets:/etc/misa-secrets:ro]

  postgres:
    <<: *container
    profiles: [unused]
    build: { context: ., target: postgres }
    command: postgres -c max_connections=${MISA_POSTGRES_CONNECTIONS:-200} -c shared_buffers=${MISA_POSTGRES_BUFFERS:-512MB}
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 256m
    cpu_shares: 8192 # Every call waits for it, so on a busy machine it weighs as much as eight services.
    stop_grace_period: 1m
    volumes: [postgres-data:/var/lib/postgresql, database-url:/etc/misa-database]

  # The model servers are other people's programs, so they get neither the mesh's secret nor the token.
  # MISA_MODELS is a folder of your own models. It must start with / or ./, or Compose takes it for a volume.
  llm:
    <<: *gpu-service
    image: ${COMPOSE_PROJECT_NAME:-misa}-llm:sglang-mi30x
    build: { context: ., target: model-server }
    command: [amd, /opt/misa/libexec/sglang.sh]
    environment:
      <<: [*devices, *model-key]
      MISA_LLM_MODEL: *llm-model
      MISA_LLM_MEMORY_PERCENT:
      MISA_METRICS_ADDRESS: 0.0.0.0:9100
      HF_TOKEN:
    tmpfs: ["/tmp:exec"] # SGLang compiles kernels there.
    shm_size: 8g
    volumes: [llm-cache:/var/cache/misa, model-key:/etc/misa-model-key, "${MISA_MODELS:-models}:/models:ro"]
    depends_on: {}

  embedding:
    <<: *container
    build:
      context: .
      target: model-server
      args: { MODEL_SERVER_IMAGE: "ghcr.io/ggml-org/llama.cpp:server" }
    user: "10001:10001"
    # A text must fit in one batch.
    command: cpu /opt/misa/libexec/llama-server.sh --embedding --ctx-size 1024 --batch-size 1024 --ubatch-size 1024 --parallel 1 --cache-ram 0
    environment:
      <<: *model-key
      MISA_LLM_MODEL: *embedding-model
      MISA_THREADS:
      HF_TOKEN:
    volumes: [embedding-cache:/var/cache/misa, model-key:/etc/misa-model-key, "${MISA_MODELS:-models}:/models:ro"]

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
  story-data:
  postgres-data:
  database-url:
  llm-cache:
  embedding-cache:
  model-key:
  models:
  prometheus-data:
  grafana-data:

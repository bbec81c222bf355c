# On an Instinct MI350X or MI355X, for which SGLang has an image of its own:
#
#   docker compose -f compose.yaml -f deploy/compose.mi355x.yaml up

services:
  llm:
    image: ${COMPOSE_PROJECT_NAME:-misa}-llm:sglang-mi35x
    build: { args: { MODEL_SERVER_IMAGE: "lmsysorg/sglang:v0.5.16-rocm720-mi35x" } }

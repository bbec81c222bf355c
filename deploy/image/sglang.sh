#!/bin/sh
# Serves MISA_LLM_MODEL with SGLang. misa-llm runs it, and the arguments go to SGLang.
set -eu

if [ -z "${MISA_LLM_SPARE_MIB:-}" ]; then
  echo "SGLang needs a GPU. Add deploy/compose.cpu.yaml or deploy/compose.own-llm.yaml." >&2
  exit 1
fi

# Any user of the host can read a command line, and SGLang logs its key at the level `info`.
settings=$(mktemp --suffix .yaml)
printf 'api-key: "%s"\n' "$MISA_MODEL_SERVER_KEY" >"$settings"

exec python3 -m sglang.launch_server --config "$settings" --log-level warning \
  --model-path "$MISA_LLM_MODEL" --host 0.0.0.0 --port 8080 --context-length 16384 \
  --mem-fraction-static "$(printf '0.%02d' "$MISA_LLM_MEMORY_PERCENT")" "$@"

#!/bin/sh
# Serves MISA_LLM_MODEL, a GGUF file or a hub's name, with llama-server. misa-llm runs it, and the
# arguments go to llama-server.
set -eu

case $MISA_LLM_MODEL in
  /*) set -- --model "$MISA_LLM_MODEL" "$@" ;;
  *) set -- --hf-repo "$MISA_LLM_MODEL" --no-mmproj "$@" ;;
esac

# Layers that do not fit within the limit stay on the CPU.
LLAMA_API_KEY=$MISA_MODEL_SERVER_KEY exec /app/llama-server --alias "$MISA_LLM_MODEL" \
  --host 0.0.0.0 --port 8080 --no-webui --no-slots --fit-target "${MISA_LLM_SPARE_MIB:-0}" \
  ${MISA_THREADS:+--threads "$MISA_THREADS"} "$@"

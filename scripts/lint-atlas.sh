#!/usr/bin/env bash
# Lints the web page, and checks its types against the protos. It needs no build.
# Arguments go to the linter: --write mends what it can.
set -euo pipefail

# shellcheck source=scripts/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
use_test_tools
cd "$MISA_ROOT"

mkdir -p build/atlas
buf build --output '-#format=json' | python scripts/api_types.py >build/atlas/api.d.ts
biome check --error-on-warnings "$@" atlas
# conda-forge's tsc finds itself through this variable.
CONDA_PREFIX=$(prefix_of tests/environment.yml) tsc --project atlas

if grep -rnE 'innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|document\.write' atlas; then
  say "the atlas must not parse text as HTML. Build elements with lib/dom.js."
  exit 1
fi

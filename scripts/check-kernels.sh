#!/usr/bin/env bash
# Compiles the GPU kernels and inspects their machine code. It needs no GPU and runs nothing on one.
#
#   scripts/check-kernels.sh [hip [TARGET...]]    for AMD; HIP's headers come from Debian's archive
#   scripts/check-kernels.sh cuda                 for NVIDIA
#
# MISA_GPU_FLAGS adds options for the compiler.
# It leaves build/hip or build/cuda configured, so the whole misa-memory can be built there too.
set -euo pipefail

# shellcheck source=scripts/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$MISA_ROOT"
platform=${1:-hip}
[[ $platform =~ ^(hip|cuda)$ ]] || { say "usage: scripts/check-kernels.sh [hip|cuda]" && exit 2; }
environment=$MISA_ROOT/scripts/$platform-environment.yml
toolkit=$(prefix_of "$environment")
kernels=$MISA_ROOT/build/$platform/services/memory/automaton/misa_gpu_runtime.o
amd_targets=(gfx90a gfx942 gfx950 gfx1010 gfx1100 gfx1151 gfx1201)
(($# < 2)) || amd_targets=("${@:2}")

fail() { say "$*" && exit 1; }

# conda-forge has HIP's library but not its headers.
install_hip_headers() (
  [[ -e $toolkit/include/hip-shim.h ]] && exit
  cd "$scratch"
  download() { apt-get download -qq libamdhip64-dev; }
  download 2>/dev/null || { apt-get update -qq || true; download; } 2>apt.log ||
    fail "cannot download libamdhip64-dev: $(tail -n 1 apt.log). It needs Debian 12."
  dpkg --extract libamdhip64-dev_*.deb .
  cp -r usr/include/hip "$toolkit/include"
  cp -r usr/share/hip "$toolkit/share"
  # Those headers' barrier calls a function that later device libraries have dropped.
  cat >"$toolkit/include/hip-shim.h" <<'END'
#include <hip/hip_runtime.h>
extern "C" inline __device__ void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order, __memory_scope) {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
END
)

# compile FLAGS TARGETS
compile() {
  mkdir -p build
  cmake --preset release -B "build/$platform" -DMISA_SERVICES=memory -DMISA_BUILD_CLI=OFF \
    -DMISA_BUILD_TESTS=OFF -DMISA_GPU="$platform" -DMISA_GPU_ROOT="$toolkit" \
    -DMISA_GPU_FLAGS="$1 ${MISA_GPU_FLAGS:-}" -DMISA_GPU_TARGETS="$2" >"build/$platform.log" 2>&1 ||
    { cat "build/$platform.log" && exit 1; }
  cmake --build "build/$platform" --target misa_gpu_runtime misa_gpu_baseline \
    --parallel "$(scripts/job-count.sh)"
}

# check_arithmetic TARGET MULTIPLY FUSED, with the evolving kernel's assembly on standard input.
check_arithmetic() {
  local assembly
  assembly=$(cat)
  ! grep -qE "$3" <<<"$assembly" || fail "$1: a fused multiply-add would change the results."
  grep -qE "$2" <<<"$assembly" || fail "$1: found no code for EvolveKernel."
}

check_amd_target() {
  local code notes
  code=$(find "$scratch" -name "kernels.o.*-$1")
  [[ -n $code ]] || fail "$1: nothing was compiled for it."
  "$toolkit/bin/llvm-objdump" --disassemble "$code" | sed -n '/EvolveKernel.*>:$/,/^$/p' |
    check_arithmetic "$1" 'v_(pk_|dual_)?mul_f32' 'v_(pk_|dual_)?(fma|mad|mac)[a-z]*_f32'
  notes=$("$toolkit/bin/llvm-readelf" --notes "$code")
  most() { awk -v key=".$1:" '$1 == key { print $2 }' <<<"$notes" | sort -n | tail -n 1; }
  local spills
  spills="$(most vgpr_spill_count) $(most sgpr_spill_count) $(most private_segment_fixed_size)"
  echo "$1: $(most vgpr_count) vector registers, $(most group_segment_fixed_size) shared bytes;" \
    "vector spills, scalar spills and scratch bytes: $spills"
  [[ $spills == "0 0 0" ]] || fail "$1: the kernels spill registers."
}

check_hip() {
  install_hip_headers
  local flags="--rocm-device-lib-path=$toolkit/lib/amdgcn/bitcode -include hip-shim.h -Werror"
  compile "$flags" "$(IFS=';' && echo "${amd_targets[*]}")"
  cp "$kernels" "$scratch/kernels.o"
  "$toolkit/bin/llvm-objdump" --offloading "$scratch/kernels.o" >/dev/null
  for target in "${amd_targets[@]}"; do check_amd_target "$target"; done
}

check_cuda() {
  compile "-Xptxas=--warn-on-spills,--warn-on-local-memory-usage --Werror=all-warnings" ""
  PATH=$toolkit/bin:$PATH
  cuobjdump --dump-sass "$kernels" | awk '/Function :/ { wanted = /EvolveKernel/ } wanted' |
    check_arithmetic NVIDIA FMUL FFMA
  cuobjdump --dump-resource-usage "$kernels" |
    awk '/^arch/ { arch = $3 } wanted { print arch ":", $1, $2, $3 } { wanted = /EvolveKernel/ }'
}

use_build_environment
install_environment "$environment"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
if [[ $platform == hip ]]; then check_hip; else check_cuda; fi
say "the kernels compile for $platform, with no spills and no fused arithmetic"

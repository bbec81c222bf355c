#!/usr/bin/env bash
# Builds a libFuzzer target of tests/fuzz under ASan and UBSan, and runs it.
#
#   fuzz.sh TARGET [SECONDS [LIBFUZZER_FLAG...]]
#
# The default is ten minutes. What it learns, and any input that fails, stay in build/fuzz.
set -euo pipefail

# shellcheck source=scripts/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$MISA_ROOT"
target=${1:-} seconds=${2:-600} build=build/fuzz
if [[ ! -d tests/fuzz/seeds/$target || -z $target ]]; then
  say "name a target: $(cd tests/fuzz/seeds && echo *)"
  exit 2
fi
use_build_environment
install_environment scripts/fuzz-environment.yml

# Clang uses the build environment's C++ library, since the other libraries there do.
gcc=("$CONDA_PREFIX"/lib/gcc/*/*) sysroot=("$CONDA_PREFIX"/*/sysroot)
[[ -e $build/build.ninja ]] || cmake -S tests/fuzz -B $build -G Ninja \
  -DCMAKE_CXX_COMPILER="$(prefix_of scripts/fuzz-environment.yml)/bin/clang-22" \
  -DCMAKE_CXX_FLAGS="--driver-mode=g++ --gcc-install-dir=${gcc[0]} --sysroot=${sysroot[0]}" \
  -DCMAKE_EXE_LINKER_FLAGS="--ld-path=$CONDA_PREFIX/bin/mold -L$CONDA_PREFIX/lib" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_PREFIX_PATH="$CONDA_PREFIX"
cmake --build $build --target "$target" --parallel "$(scripts/job-count.sh)"

mkdir -p "$build/corpus/$target"
"$build/$target" -max_total_time="$seconds" -timeout=25 -rss_limit_mb=2048 -print_final_stats=1 \
  -artifact_prefix="$build/$target-" "${@:3}" "$build/corpus/$target" "tests/fuzz/seeds/$target"
